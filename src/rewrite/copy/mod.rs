//! Copying topics, with their consumer groups: a plan, a run that resumes, and a proof.

mod align;
mod backup;
mod checkpoint;
mod compare;
mod editor;
mod error;
mod groups;
mod inspect;
mod job;
mod key_ids;
mod names;
mod new_topics;
mod obstacle;
mod overlap;
mod patience;
mod plan;
mod route;
mod run;
mod scope;
mod shortfall;
mod side;
mod standing;
mod verify;
mod window;

pub use editor::Editor;
pub use groups::GroupMove;
pub use job::{CopyJob, Keys, Terms};
pub use names::Names;
pub use plan::{Guarantee, Plan, TopicPlan};
pub use run::Applied;
pub use scope::Scope;
pub use side::Side;
pub use verify::Verification;
