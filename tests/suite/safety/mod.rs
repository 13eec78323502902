//! A user's text stays text, and paths stay inside the project.
