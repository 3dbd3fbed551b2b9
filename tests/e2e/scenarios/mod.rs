//! What is tried in the harnesses. A real turn is slow, so each proves several things.

pub mod agents;
pub mod briefing;
pub mod catch_up;
pub mod gateway;
pub mod hand_off;
pub mod history;
pub mod install;
pub mod live;
pub mod memory;
pub mod opencode_2;
pub mod pi;
pub mod secrets;
pub mod timing;
pub mod upgrade;
