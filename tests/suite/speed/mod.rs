//! What the planner's speed rests on.
