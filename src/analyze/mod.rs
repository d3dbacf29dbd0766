//! What the model's lines and fields mean: their health, and the kinds of a log's events.

pub mod events;
pub mod health;
pub mod terms;
