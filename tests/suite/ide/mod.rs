//! The IDE, driven by clicks and keys through accessible names, and the project layer beneath it.

mod annotating;
mod cast;
mod correcting;
mod crash;
mod damage;
mod debugging;
mod drama;
mod editing;
mod forms;
mod habits;
mod journey;
mod keeping;
mod launching;
mod levels;
mod outside_game;
mod pins;
mod playing;
mod project;
mod scores;
mod sharing;
mod stage;
mod story;
mod tables;
mod timeline;
mod tutorial;
mod wandering;
pub mod window;
