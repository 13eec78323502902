use playact::internal::{
    drama::{DramaFile, Subject},
    editing::{bars, drama},
    game::{Call, GoalType},
    index::TraceIndex,
    learn::Interval,
    load::drama::BUILT_IN_DRAMAS,
    project::{Edit, Project, annotate},
};
use tempfile::TempDir;

use super::sample_project;

fn index_of_first_trace(project: &Project) -> TraceIndex {
    let trace = project.traces().next().unwrap();
    TraceIndex::work(project, trace, project.game().clone(), false, None)()
}

fn apply(project: &mut Project, index: &TraceIndex, changes: &bars::Changes) -> TraceIndex {
    let revision = annotate::revision(&index.game, &index.trace, changes);
    project.edit("edit a bar", Edit::Revise { trace: index.path.clone(), revision });
    index_of_first_trace(project)
}

#[test]
fn a_bar_that_is_split_and_merged_covers_what_it_did() {
    let home = TempDir::new().unwrap();
    let mut project = sample_project(home.path());
    let whole = index_of_first_trace(&project);
    let root = whole.game.root_goal();
    let intervals = &whole.outline.intervals;
    // A merge takes the next bar of the same goal, so no other such bar may begin within this one.
    let is_alone = |bar: &Interval| {
        intervals
            .iter()
            .filter(|it| it.goal.name == bar.goal.name && bar.time.contains(&it.time.start))
            .count()
            == 1
    };
    let mut bars = intervals.iter().filter(|it| it.actions.len() > 1 && is_alone(it));
    let bar = bars.find(|it| Some(&it.goal) != root.as_ref()).unwrap();
    let covered = |index: &TraceIndex| {
        let bar = index.interval_at(&bar.goal, bar.actions[0]).unwrap();
        (bar, index.outline.intervals[bar].actions.clone())
    };

    let changes = bars::split(&whole.game, &whole, bar, bar.time.start).unwrap();
    let split = apply(&mut project, &whole, &changes);
    let (first, actions) = covered(&split);
    assert_eq!(actions, bar.actions[..1]);

    let merged = apply(&mut project, &split, &bars::merge(&split, first).unwrap());
    assert_eq!(covered(&merged).1, bar.actions);
}

#[test]
fn a_plot_point_is_renamed_wherever_it_is_named_but_not_to_a_name_in_use() {
    let home = TempDir::new().unwrap();
    let mut project = sample_project(home.path());
    let path = project.folder().join("dramas/dungeon.drama.json");
    let old = DramaFile::from_json(BUILT_IN_DRAMAS[0].1).unwrap();
    let point = old.point(&old.actions[0].point).unwrap();
    let mut rename = |name: &str| {
        drama::rename(&old, Subject::Point(point), name).apply(
            &mut project,
            &path,
            Some(&old),
            None,
        )
    };

    let taken = &old.points[(point + 1) % old.points.len()].name;
    assert!(rename(taken).unwrap_err().to_string().contains("is taken"));
    assert!(rename("renamed").unwrap());

    let text = project.text(&path).unwrap();
    assert_eq!(DramaFile::from_json(text).unwrap().actions[0].point, "renamed");
    assert!(!text.contains(&format!("\"{}\"", old.points[point].name)), "{text}");
}

#[test]
fn an_own_goal_that_is_added_to_attacks_is_one_bar_above_theirs() {
    // The attacks on one unit, and then those on all.
    for most_bars in [1, usize::MAX] {
        let home = TempDir::new().unwrap();
        let mut project = sample_project(home.path());
        let assault = GoalType { name: "Assault".into(), ..GoalType::default() };
        project.edit("make a goal", project.goal_edit(None, Some(assault)).unwrap());
        let before = index_of_first_trace(&project);
        let kills = before.outline.intervals.iter().filter(|it| it.goal.name == "KillUnit");
        let kills: Vec<_> = kills.take(most_bars).collect();
        let attacks = kills.iter().flat_map(|it| it.actions.clone()).collect();
        let changes = bars::add(&project, &before, Call::new("Assault", Vec::new()), attacks);
        let after = apply(&mut project, &before, &changes);

        let own =
            after.outline.intervals.iter().enumerate().filter(|(_, it)| it.goal.name == "Assault");
        let [(assault, _)] = own.collect::<Vec<_>>()[..] else { panic!("it is not one bar") };
        for kill in kills {
            let kill = after.interval_at(&kill.goal, kill.actions[0]).unwrap();
            assert_eq!(after.outline.intervals[kill].parent, Some(assault));
            assert!(after.lanes.lane_of[assault] < after.lanes.lane_of[kill]);
        }
    }
}
