//! What a document's values mean. Only the features that need it pay for it.

pub mod health;
