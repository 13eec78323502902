mod actions;
mod commands;
mod fixture;
mod knowledge;
mod mystery;
mod properties;
mod scenes;
mod table_two;
