//! Works on the blocks of a large file on several cores, and takes the results in order.

use mortise_value::Result;
use std::sync::mpsc;

/// More workers than this only wait for the one thread that takes their results.
const MAX_WORKERS: usize = 4;
/// How many blocks each worker may have in hand, which bounds the memory.
const AHEAD: usize = 3;

pub fn run<J: Send, R: Send>(
    jobs: impl Iterator<Item = J>,
    work: impl Fn(J) -> R + Sync,
    mut take: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    let mut jobs = jobs.peekable();
    let Some(first) = jobs.next() else { return Ok(()) };
    take(work(first))?;
    if jobs.peek().is_none() {
        return Ok(());
    }
    std::thread::scope(|scope| {
        let start = |_| {
            let ((send_job, jobs), (send_result, results), work) = (mpsc::channel(), mpsc::channel(), &work);
            scope.spawn(move || jobs.into_iter().try_for_each(|job| send_result.send(work(job)).map_err(drop)));
            (send_job, results)
        };
        let workers: Vec<_> =
            (0..std::thread::available_parallelism().map_or(1, usize::from).min(MAX_WORKERS)).map(start).collect();
        let mut waiting = std::collections::VecDeque::new();
        for (job, (send_job, results)) in jobs.zip(workers.iter().cycle()) {
            send_job.send(job)?;
            waiting.push_back(results);
            if waiting.len() == workers.len() * AHEAD {
                waiting.pop_front().map_or(Ok(()), |results| take(results.recv()?))?;
            }
        }
        waiting.into_iter().try_for_each(|results| take(results.recv()?))
    })
}
