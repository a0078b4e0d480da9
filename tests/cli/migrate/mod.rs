//! `wirelens migrate`, between fakes that have the real servers' traps.

mod apply;
mod catch_up;
mod faults;
mod folder;
mod left_behind;
mod load;
mod plan;
mod products;
mod remap;
mod verify;
mod world;
