//! Puts the systems in order, and runs them.

use crate::session;
use mortise_sdk::declare::{System, SystemInfo};
use mortise_sdk::extensions::{self, Listed, OrNone};
use mortise_sdk::prelude::*;

#[derive(State, Default)]
struct Order {
    /// The registry's generation, and the ids as they were ordered then.
    #[field(skip)]
    known: Option<(u64, Vec<String>, Option<String>)>,
}

/// Load order, but for what `before` and `after` ask. A cycle is broken at its first system, and
/// described.
fn order(systems: &[Listed<SystemInfo>]) -> (Vec<String>, Option<String>) {
    let precedes = |a: &Listed<SystemInfo>, b: &Listed<SystemInfo>| {
        a.id != b.id && (a.info.before.contains(&b.id) || b.info.after.contains(&a.id))
    };
    let (mut waiting, mut ordered, mut problem) = (Vec::from_iter(systems), Vec::new(), None);
    while !waiting.is_empty() {
        let blocker = |index: usize| waiting.iter().position(|other| precedes(other, waiting[index]));
        let next = (0..waiting.len()).find(|index| blocker(*index).is_none()).unwrap_or_else(|| {
            // Going back from blocker to blocker for long enough ends up in a cycle.
            let back = std::iter::successors(Some(0), |index| blocker(*index)).skip(waiting.len());
            let cycle: std::collections::BTreeSet<usize> = back.take(waiting.len()).collect();
            let ids: Vec<&str> = cycle.iter().map(|index| waiting[*index].id.as_str()).collect();
            problem.get_or_insert(format!(
                "the systems {} wait for each other in a cycle: take a `before` or `after` off one",
                ids.join(", ")
            ));
            cycle.first().copied().unwrap_or(0)
        });
        ordered.push(waiting.remove(next).id.clone());
    }
    (ordered, problem)
}

pub fn run(editor: &Editor, scene: Scene, time: &Time) -> Result<()> {
    let (mut kept, generation) = (editor.state::<Order>()?, extensions::generation());
    kept.known.take_if(|(then, ..)| *then != generation);
    let (_, ids, problem) = kept
        .known
        .get_or_insert_with(|| {
            let (ids, problem) = order(&System::POINT.list());
            (generation, ids, problem)
        })
        .clone();
    drop(kept);
    problem.map_or(Ok(()), |problem| session::report(editor, problem))?;
    ids.iter().try_for_each(|id| session::call(editor, System::POINT, id, (scene, OrNone(Some(time.clone())))))
}
