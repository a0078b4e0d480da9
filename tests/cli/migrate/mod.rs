//! `wirelens migrate`, between fakes that have the real servers' traps.

mod apply;
mod faults;
mod folder;
mod load;
mod plan;
mod products;
mod remap;
mod verify;
mod world;
