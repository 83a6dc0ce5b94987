//! The user's tabs: reading them and acting in them.
