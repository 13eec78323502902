//! The IDE, driven by clicks and keys through accessible names, and the project layer beneath it.

mod annotating;
mod damage;
mod forms;
mod journey;
mod outside_game;
mod playing;
mod project;
mod wandering;
mod window;
