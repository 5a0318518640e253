//! Seeded random edits to scenes, prefabs, materials and files. `MORTISE_SEEDS=100..200` tries other seeds.

use crate::studio::*;
use std::collections::BTreeMap;
use std::ops::Range;

fn seeds(usual: Range<u32>) -> Range<u32> {
    let given = std::env::var("MORTISE_SEEDS").ok();
    given
        .and_then(|given| given.split_once("..").map(|(first, end)| first.parse().unwrap()..end.parse().unwrap()))
        .unwrap_or(usual)
}

fn studio(seed: u32) -> Studio {
    seeded(Studio::new(), seed)
}

fn seeded(studio: Studio, seed: u32) -> Studio {
    let [root, outside] = [studio.path(""), studio.sandbox.path("")];
    studio.lua(include_str!("edits.lua"));
    studio.lua(&format!("root, outside, side = {root:?}, {outside:?}, 0 math.randomseed({seed}) begin()"));
    studio
}

#[test]
fn edits_with_reloads_among_them_undo_and_redo_to_the_same_bytes() {
    for seed in seeds(0..6) {
        let studio = studio(seed);
        studio.lua("may_delete_from_files = true");
        let state = || {
            let mut state = studio.files();
            state.extend([("(the scene)".into(), studio.text()), ("(its parts)".into(), studio.lua("shown()"))]);
            state
        };
        let reload = |turn: usize| {
            let plugin = ["prefab", "assets", "render", "director"][(turn / 7 + seed as usize) % 4];
            match turn % 7 {
                3 => drop(studio.run("plugins.reload", (plugin.to_owned(),))),
                6 if plugin != "render" => {
                    [false, true].into_iter().for_each(|on| drop(studio.run("plugins.enable", (plugin.to_owned(), on))))
                }
                _ => {}
            }
        };
        let (first, mut states) = (studio.steps().len(), vec![state()]);
        for turn in 0..50 {
            studio.lua("edit()");
            reload(turn);
            states.truncate(studio.steps().len() - first);
            states.push(state());
        }
        let is_at = |step: usize, how: &str| {
            assert_same_files(
                &state(),
                &states[step],
                &format!(
                    "seed {seed}, {how} to step {step} of {:?}",
                    studio.editor.editor.history.list().unwrap().steps.split_at(first).1
                ),
            );
        };
        for step in (0..states.len() - 1).rev() {
            assert!(studio.undo());
            reload(step);
            is_at(step, "undone");
        }
        for step in 1..states.len() {
            assert!(studio.redo());
            is_at(step, "redone");
        }
        for step in [0, states.len() - 1, states.len() / 2] {
            studio.run("history.jump", (first + step,));
            is_at(step, "jumped");
        }
        // What was shown is also what the files say.
        let shown = studio.lua("shown()");
        studio.save();
        studio.reopen(SCENE);
        let sorted = |text: &str| std::collections::BTreeSet::from_iter(text.lines().map(String::from));
        let (before, after) = (sorted(&shown), sorted(&studio.lua("shown()")));
        assert_eq!(before.difference(&after).collect::<Vec<_>>(), [""; 0], "seed {seed}: {after:#?}");
    }
}

#[test]
fn after_a_crash_edits_undo_and_redo_to_the_same_bytes() {
    for seed in seeds(0..3) {
        let studio = seeded(Studio::with(headless().watching()), seed);
        studio.lua("may_delete_from_files = true");
        let state = |studio: &Studio| {
            let mut state = studio.files();
            state.extend([("(the scene)".into(), studio.text()), ("(its parts)".into(), studio.lua("shown()"))]);
            state
        };
        let (first, mut states) = (studio.steps().len(), vec![state(&studio)]);
        for _ in 0..40 {
            studio.lua("edit()");
            studio.editor.editor.comeback.take_notes();
            states.truncate(studio.steps().len() - first);
            states.push(state(&studio));
        }
        let (last, middle) = (states.len() - 1, states.len() / 2);
        studio.run("history.jump", (first + middle,));
        let history = studio.editor.editor.history.list().unwrap().steps;
        let studio = studio.come_back();
        studio.lua(include_str!("edits.lua"));
        assert_eq!(studio.editor.editor.history.list().unwrap().steps, history);
        for step in (0..=middle).rev().chain(1..=last) {
            studio.run("history.jump", (first + step,));
            assert_same_files(&state(&studio), &states[step], &format!("seed {seed}, at step {step} of {history:?}"));
        }
    }
}

#[test]
fn two_branches_merged_by_git_conflict_or_hold_both_sides_edits_and_pass_check() {
    let (mut clean, mut tried) = (0, 0);
    for seed in seeds(0..24) {
        let studio = studio(seed);
        // A side that breaks a reference by itself has nothing to do with merging.
        let edit = |count: u32| {
            for _ in 0..count {
                studio.lua(
                    "edit() for _, each in ipairs(scene.with('Flight')) do
                      local target = each:get('Flight').look_at
                      if target and not target.exists then each:remove('Flight') end
                    end",
                );
            }
        };
        edit(6);
        studio.commit();
        studio.lua("base = { { table.unpack(materials) }, { table.unpack(prefabs) } } claims, made = {}, {}");
        for side in 1..=2 {
            studio.checkout(&format!("-b side{side} main"));
            studio.lua(&format!("side, done, materials, prefabs = {side}, {{}}, {{ table.unpack(base[1]) }}, {{ table.unpack(base[2]) }}"));
            edit(4);
            studio.lua("made[side] = take_claims() made[side + 2] = table.concat(done, ' ')");
            studio.commit();
        }
        let diffs = [1, 2].map(|side| studio.git(&format!("diff main side{side} -- {SCENE}")).ok()).join("\n");
        let merged = studio.git("merge side1");
        let context = format!("seed {seed}, edits {}: {merged:#?}\n{diffs}", studio.lua("made[3], made[4]"));
        let unmerged = studio.git("diff --name-only --diff-filter=U").ok();
        assert!(
            !unmerged.contains("assets.ron") && merged.status == Some(i32::from(!unmerged.is_empty())),
            "{context}"
        );
        studio.refresh();
        studio.reopen(SCENE);
        tried += 1;
        if unmerged.is_empty() {
            clean += 1;
            assert_eq!(studio.lua("broken(made[1], made[2]) .. broken(made[2], made[1])"), "", "{context}");
            assert_eq!(studio.check(), "", "{context}");
        } else if unmerged.contains(SCENE) {
            assert!(merged.stdout.contains("conflict: ") && studio.text().contains("MergeConflict"), "{context}");
        }
        assert!(!studio.problems().iter().any(|problem| problem.contains("cannot be built")), "{context}");
    }
    println!("{clean} of {tried} merges were clean");
    assert!(clean * 3 > tried, "only {clean} of {tried} merges were clean");
}

#[test]
fn a_file_that_changes_on_disk_is_taken_in_as_one_step_that_undoes_to_the_same_bytes() {
    for seed in seeds(0..2).chain([13]) {
        let (studio, mut versions) = (studio(seed), Vec::<BTreeMap<_, _>>::new());
        let editor = &studio.editor.editor;
        // Only the scene goes back in time, so a version counts while the other files are as they were then.
        let others = || Vec::from_iter(studio.files().into_iter().filter(|(name, _)| name.ends_with(".prefab.ron")));
        let state = || BTreeMap::from([("scene".into(), studio.text()), ("parts".into(), studio.lua("shown()"))]);
        let (mut files, mut reloads) = (others(), 0);
        for turn in 0..60 {
            studio.lua("edit()");
            if std::mem::replace(&mut files, others()) != files {
                versions.clear();
            }
            let now = state();
            if let Some(earlier) = versions.get(turn % 3).filter(|earlier| **earlier != now) {
                let (file, steps) =
                    (studio.sandbox.write("earlier.scene.ron", &earlier["scene"]), studio.steps().len());
                editor.tabs.reload(editor.scenes.active(), editor.tabs.read(&file).unwrap()).unwrap();
                assert_same_files(&state(), earlier, &format!("seed {seed}, turn {turn}"));
                assert_eq!(studio.steps().len(), steps + 1);
                for (command, expected) in [("edit.undo", &now), ("edit.redo", earlier), ("edit.undo", &now)] {
                    studio.run(command, ());
                    assert_same_files(&state(), expected, &format!("seed {seed}, turn {turn}, {command}"));
                }
                reloads += 1;
            }
            versions.push(now);
        }
        assert!(reloads > 5, "seed {seed}");
    }
}
