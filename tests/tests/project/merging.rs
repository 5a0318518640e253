//! Create Prefab, Apply, Unpack or a deleted part on one branch, against an edit on the other.

use crate::studio::*;

const BASE: &str = "lamp() f 'Lamp':set('Light', { range = 3 }) scene.spawn('Cord', f 'Pole') scene.spawn('Eye')
    local desk = scene.spawn('Desk'):add('Light') scene.spawn('Top', desk) scene.spawn('Foot', scene.spawn('Leg', desk):add('Light'))";

const CREATE: &str = "f 'Leg':set('Light', { range = 2 }) editor.create_prefab(f 'Desk', 'assets/desk.prefab.ron')";
const APPLY: &str = "editor.run('prefab.apply', f 'Lamp')";
const UNPACK: &str = "editor.run('prefab.unpack', f 'Lamp')";
const DELETE: &str = "f 'Pole':destroy()";

/// Each case is an edit, what the conflict says or nothing for a clean merge, and Lua that must then be true.
/// Both sides take turns to be ours.
fn against(action: &str, cases: &[(&str, &str, &str)]) {
    let studio = Studio::new();
    studio.lua(BASE);
    studio.commit();
    studio.checkout("-b action");
    studio.lua(action);
    studio.commit();
    for (edit, says, holds) in cases {
        studio.checkout("-B edit main");
        studio.lua(edit);
        studio.commit();
        for (ours, theirs) in [("action", "edit"), ("edit", "action")] {
            studio.git(&format!("checkout -q --detach {ours}")).ok();
            let merged = studio.git(&format!("merge {theirs}"));
            let context = format!("{edit}, with {ours} as ours: {merged:#?}");
            assert!(merged.status == Some(i32::from(!says.is_empty())) && merged.stdout.contains(says), "{context}");
            studio.refresh();
            studio.reopen(SCENE);
            studio.lua("for _, noted in ipairs(scene.with('MergeConflict')) do noted:remove('MergeConflict') end editor.save()");
            studio.reopen(SCENE);
            assert_eq!(studio.lua(holds), "true", "{context}\n{}", studio.outline());
            studio.git("reset -q --hard").ok();
        }
    }
    assert!(
        studio.problems().iter().all(|problem| problem.contains("MergeConflict") || problem.contains("is missing")),
        "{:#?}",
        studio.problems()
    );
}

#[test]
fn create_prefab_turns_the_other_sides_edits_into_overrides() {
    let both = "glow 'Leg' == 5 and f 'Leg':get('Light').range == 2 and f 'Foot'.parent == f 'Leg' and f 'Top' ~= nil";
    let both_kept = "f 'Foot'.parent == f 'Leg' and f 'Top'.parent == f 'Desk'";
    against(
        CREATE,
        &[
            ("f 'Leg':set('Light', { intensity = 5 })", "Leg.Light.intensity of \"Desk\"", both),
            ("f 'Desk':set('Light', { intensity = 5 })", "that is now an override", "glow 'Desk' == 5"),
            (
                "f 'Desk':remove('Light') f 'Top':add('Camera').name = 'Lid'",
                "Top.name",
                "not f 'Desk':has('Light') and f 'Lid':has('Camera')",
            ),
            ("f 'Leg':destroy()", "it is now a deleted part", "not scene.find('Foot') and f 'Top' ~= nil"),
            ("f 'Desk':destroy()", "deleted the entity", both_kept),
            ("f 'Top':set_parent(nil) f 'Top':set_parent(f 'Desk')", "reordered these", both_kept),
            (
                "scene.spawn('Sock', f 'Foot')",
                "parent of \"Sock\"",
                "f 'Sock'.parent == f 'Foot' and #scene.with('Light') == 4",
            ),
            (
                "f 'Foot':set_parent(f 'Eye')",
                "moved it into a prefab",
                "f 'Foot'.parent == f 'Eye' and #f 'Leg'.children == 0",
            ),
            (
                "f 'Eye':add('Flight', { look_at = f 'Foot' }) scene.spawn('Pen', f 'Desk')",
                "",
                "f 'Eye':get('Flight').look_at.name == 'Foot' and f 'Pen' ~= nil",
            ),
        ],
    );
}

#[test]
fn apply_keeps_the_other_sides_edits_reverts_and_deletions() {
    against(
        APPLY,
        &[
            ("f 'Bulb':set('Light', { intensity = 5 })", "", "glow 'Bulb' == 5 and f 'Lamp':get('Light').range == 3"),
            ("f 'Lamp':set('Light', { range = 4 })", "Light/range", "f 'Lamp':get('Light').range == 4"),
            ("editor.run('prefab.revert', f 'Lamp')", "neither side has this override", "f 'Cord' ~= nil"),
            ("f 'Cord'.name = 'Wire'", "Cord.name", "f 'Wire'.parent == f 'Pole' and not scene.find('Cord')"),
            ("f 'Cord':destroy()", "it is now a deleted part", "not scene.find('Cord')"),
            (UNPACK, "the other side changed its prefab", "f 'Cord'.parent == f 'Pole' and not f 'Lamp':has('Prefab')"),
        ],
    );
}

#[test]
fn unpack_takes_the_other_sides_overrides_and_children() {
    against(
        UNPACK,
        &[
            (
                "f 'Bulb':set('Light', { intensity = 5 })",
                "Light.intensity of \"Bulb\"",
                "glow 'Bulb' == 5 and not f 'Lamp':has('Prefab')",
            ),
            (
                "f 'Lamp':set('Light', { range = 4 }) f 'Bulb':add('Camera', { fov = 9 })",
                "",
                "f 'Lamp':get('Light').range == 4 and f 'Bulb':get('Camera').fov == 9",
            ),
            (
                "scene.spawn('Moth', f 'Bulb') f 'Cord':set_parent(f 'Bulb')",
                "",
                "f 'Moth'.parent == f 'Bulb' and f 'Cord'.parent == f 'Bulb'",
            ),
            ("f 'Bulb':destroy()", "removed of \"Bulb\"", "f 'Bulb' ~= nil"),
            ("f 'Eye':add('Flight', { look_at = f 'Bulb' })", "", "f 'Eye':get('Flight').look_at.name == 'Bulb'"),
        ],
    );
}

#[test]
fn a_deleted_part_or_entity_is_kept_if_the_other_side_needs_it() {
    against(
        &format!("{DELETE} f 'Lamp':remove('Light') f 'Top':destroy()"),
        &[
            (
                "f 'Bulb':set('Light', { intensity = 5 })",
                "deleted a part, and the other side changed this",
                "glow 'Bulb' == 5 and f 'Cord'.parent == f 'Pole'",
            ),
            ("scene.spawn('Moth', f 'Bulb')", "changed what is under it", "f 'Moth'.parent == f 'Bulb'"),
            (
                "editor.select(f 'Pole') editor.run('hierarchy.cut') editor.select({}) editor.run('hierarchy.paste')",
                "moved it out of its instance",
                "f 'Bulb'.parent == f 'Pole' and f 'Pole'.parent == nil",
            ),
            ("f 'Cord'.name = 'Wire'", "changed what is under it", "f 'Wire'.parent == f 'Pole'"),
            ("f 'Eye':add('Flight', { look_at = f 'Bulb' })", "refers to it", "f 'Eye':get('Flight').look_at.exists"),
            (
                "f 'Eye':add('Flight', { look_at = f 'Top' })",
                "\"Eye\" refers to it",
                "f 'Eye':get('Flight').look_at.exists",
            ),
            (
                "f 'Lamp':set('Light', { intensity = 5 })",
                "removed a part's component",
                "glow 'Lamp' == 5 and not scene.find('Pole')",
            ),
            ("f 'Lamp'.name = 'Torch' f 'Bulb':destroy()", "", "#f 'Torch'.children == 0"),
        ],
    );
}

#[test]
fn two_different_prefabs_of_one_name_conflict() {
    let edit = "editor.create_prefab(f 'Eye', 'assets/desk.prefab.ron')";
    against(CREATE, &[(edit, "each side added a different file of this name", "f 'Leg' ~= nil")]);
}

#[test]
fn what_was_changed_or_deleted_before_an_apply_clashes_with_edits_to_the_same_thing_only() {
    let action = format!("f 'Lamp':set('Light', {{ intensity = 4 }}) f 'Bulb':destroy() f 'Cord':destroy() {APPLY}");
    let second = "local second = scene.instantiate('assets/lamp.prefab.ron') second.name = 'Second'";
    against(
        &action,
        &[
            ("f 'Lamp':set('Light', { intensity = 9 })", "applied a change of this", "glow 'Lamp' == 9"),
            ("f 'Pole'.name = 'Stick' f 'Bulb':destroy()", "", "glow 'Lamp' == 4 and #f 'Stick'.children == 0"),
            ("f 'Bulb'.name = 'Mine'", "applied a deletion", "not scene.find('Mine')"),
            (
                &format!("{second} second.children[1].children[1].name = 'Mine'"),
                "name of \"Second\"",
                "glow 'Second' == 4",
            ),
            ("scene.spawn('Moth', f 'Bulb')", "parent of \"Moth\"", "f 'Moth'.parent == f 'Lamp'"),
            ("f 'Eye':add('Flight', { look_at = f 'Bulb' })", "references of \"Eye\"", "f 'Eye':has('Flight')"),
            ("f 'Cord'.name = 'Wire'", "deleted the entity", "f 'Wire'.parent == f 'Pole'"),
        ],
    );
}

#[test]
fn work_before_and_after_create_prefab_clashes_with_deletions_and_references() {
    let looks_at = |name: &str| format!("f 'Eye':add('Flight', {{ look_at = f '{name}' }})");
    let is_seen = "f 'Eye':get('Flight').look_at.exists and f 'Leg':get('Light').range == 2";
    against(
        &format!("f 'Foot':destroy() {CREATE} f 'Top':destroy() scene.spawn('Sock', f 'Leg')"),
        &[
            (&looks_at("Foot"), "\"Eye\" refers to it", is_seen),
            (&looks_at("Top"), "the other side needs it", is_seen),
            ("f 'Top'.name = 'Lid'", "the other side needs it", "f 'Lid'.parent == f 'Desk'"),
            ("f 'Leg':destroy()", "has worked on this", "f 'Sock'.parent == f 'Leg'"),
        ],
    );
}

#[test]
fn a_deletion_after_both_sides_have_unpacked_is_a_conflict() {
    against(
        UNPACK,
        &[
            (UNPACK, "", "f 'Bulb' ~= nil"),
            (&format!("{UNPACK} f 'Bulb':destroy()"), "only one side has this", "f 'Bulb' ~= nil"),
        ],
    );
}

#[test]
fn a_later_merge_still_knows_of_an_apply_after_both_sides_of_an_earlier_one_applied() {
    let studio = Studio::new();
    studio.lua(BASE);
    studio.commit();
    let apply_field = "f 'Bulb':set('Light', { range = 2 }) editor.run('prefab.apply', f 'Bulb', 'Light/range')";
    for (branch, edit) in [("all main", APPLY), ("field main", apply_field), ("deletion field", "f 'Cord':destroy()")] {
        studio.checkout(&format!("-b {branch}"));
        studio.lua(edit);
        studio.commit();
    }
    studio.git("checkout -q field").ok();
    studio.git("merge all").ok();
    let merged = studio.git("merge deletion");
    assert!(merged.status == Some(1) && merged.stdout.contains("Cord of \"Lamp\""), "{merged:#?}");
}

#[test]
fn a_part_that_was_cut_and_pasted_clashes_with_any_edit_to_it() {
    against(
        "editor.select(f 'Pole') editor.run('hierarchy.cut') editor.select(f 'Eye') editor.run('hierarchy.paste_as_child')",
        &[("f 'Bulb':remove('Light')", "Light.removed of \"Lamp\"", "f 'Pole'.parent == f 'Eye'")],
    );
}
