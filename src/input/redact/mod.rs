//! Replaces secrets with placeholders.
