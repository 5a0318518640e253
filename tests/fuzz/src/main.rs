//! Joins a reader to libFuzzer. `cargo xtask fuzz` builds this, and sets the variables that it reads.

#![no_main]

use mortise_fuzz::Rig;
use std::env;
use std::path::Path;

thread_local! {
    static RIG: Rig = {
        let variable = |name: &str| env::var(name).unwrap_or_default();
        Rig::new(&variable("FUZZ_READER"), Path::new(&variable("FUZZ_BUILT_INS")), env::var_os("FUZZ_IMPORTER").map(Into::into))
    };
}

fn prepare() {
    RIG.with(|rig| rig.write_seeds(Path::new(&env::var("FUZZ_CORPUS").unwrap())));
    // libFuzzer keeps the input that crashed only if it can set its own handlers in place of the editor's.
    for signal in [libc::SIGABRT, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGINT, libc::SIGSEGV] {
        // SAFETY: the default action runs no code of ours.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

libfuzzer_sys::fuzz_target!(init: prepare(), |bytes: &[u8]| RIG.with(|rig| rig.read(bytes)));
