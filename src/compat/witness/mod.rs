//! Payloads that prove a break.

pub mod evidence;
pub mod walk;
