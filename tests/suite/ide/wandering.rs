//! An author who clicks at random.

use std::sync::Arc;

use egui::{Key, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use playact::internal::project::Project;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::window::Window;

/// These lead out of the project folder, or to the desktop's own dialog, or play hundreds of games.
const AVOIDED: [&str; 7] = [
    "Practise",
    "Browse",
    "Teach a first behavior",
    "Quit",
    "Open the sample project",
    "New project",
    "Open project",
];

#[test]
fn no_run_of_clicks_at_any_window_size_panics_or_spoils_a_file() {
    const KEYS: [Key; 6] = [Key::Escape, Key::Enter, Key::Space, Key::ArrowDown, Key::W, Key::B];
    for (seed, size) in (0..).zip([[1280.0, 720.0], [1920.0, 1080.0], [420.0, 300.0]]) {
        let (mut window, mut luck) = (Window::on_sample(), ChaCha8Rng::seed_from_u64(seed));
        window.harness.set_size(size.into());
        for _ in 0..200 {
            let controls = window.harness.query_all_by(|node| {
                let named = node.label().is_some_and(|name| !AVOIDED.contains(&name.as_str()));
                named && matches!(node.role(), Role::Button | Role::ComboBox | Role::CheckBox)
            });
            let controls: Vec<_> =
                controls.filter(|node| !node.accesskit_node().is_disabled()).collect();
            // Half of the time among the last, where an open menu or dialog is.
            let first = if luck.random() { controls.len().saturating_sub(10) } else { 0 };
            match luck.random_range(0..8) {
                0 => window.harness.key_press(KEYS[luck.random_range(0..KEYS.len())]),
                _ => controls[luck.random_range(first..controls.len())].click_accesskit(),
            }
            window.settle();
        }
        let project = Project::open(&window.path(""), Arc::new(|| {})).unwrap();
        assert!(project.damaged().is_empty(), "{:?}", project.damaged());
        for trace in project.traces() {
            assert_eq!([trace.unread.clone(), trace.content.problems(project.game())].concat(), []);
        }
    }
}
