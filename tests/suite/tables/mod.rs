//! Tables, and files as people save them.
