//! The IDE, driven by clicks and keys through accessible names, and the project layer beneath it.

mod annotating;
mod cast;
mod correcting;
mod crash;
mod damage;
mod debugging;
mod drama;
mod editing;
mod faults;
mod forms;
mod habits;
mod journey;
mod keeping;
mod keyboard;
mod keys;
mod launching;
mod levels;
mod outside_game;
mod pins;
mod playing;
mod practice;
mod project;
mod rally;
mod recovering;
mod sample;
mod scores;
mod sharing;
mod shop;

mod stage;
mod story;
mod tables;
mod timeline;
mod tutorial;
mod wandering;
pub mod window;
