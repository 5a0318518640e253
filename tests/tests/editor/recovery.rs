//! Crashes: the journal gives the work back, and the plugin at fault is named.

use mortise_tests::*;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::rc::Rc;
use std::time::{Duration, Instant};

const FAULTY: &str = r#"
    #[command("faulty.abort")] fn abort(_: &mut Editor) -> Result<()> { std::process::abort() }
    #[command("faulty.segv")] fn segv(_: &mut Editor) -> Result<()> { unsafe { (8 as *mut u8).write_volatile(1) }; Ok(()) }
    #[command("faulty.overflow")] fn overflow(editor: &mut Editor) -> Result<()> { overflow(editor).and(Ok(())) }
    #[command("faulty.hang")] fn hang(_: &mut Editor) -> Result<()> { loop { std::thread::park() } }
    #[derive(Component, Default)] struct Cargo { tons: u32 }"#;

/// Starts a script with only the plugins that scripts need.
fn start(sandbox: &Sandbox, script: &str, more: &[&str]) -> Child {
    sandbox.write("script.lua", script);
    let others = Setup::built_ins().into_iter().filter(|id| !["lua", "transform"].contains(&id.as_str()));
    let mut command = sandbox.command(["run", "script.lua"]);
    command.args(others.flat_map(|id| ["--without".into(), id])).args(more);
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn crash(sandbox: &Sandbox, faulty: &Fixture, script: &str, how: &str) {
    let script = format!("{script} editor.run('faulty.{how}')");
    let ended = start(sandbox, &script, &["--plugin", faulty.path().to_str().unwrap()]).wait_with_output().unwrap();
    assert!(ended.status.code().is_none_or(|code| code > 2), "{ended:?}");
    assert_eq!(String::from_utf8_lossy(&ended.stderr).contains("a stack overflow"), how == "overflow");
}

fn journals(sandbox: &Sandbox, extension: &str) -> Vec<std::path::PathBuf> {
    let folders = sandbox.path("home/recovery").read_dir().unwrap().flatten();
    let files = folders.flat_map(|folder| folder.path().read_dir().into_iter().flatten().flatten());
    files.map(|file| file.path()).filter(|file| file.extension().is_some_and(|own| own == extension)).collect()
}

const SAVED: &str = "scene.spawn('Saved') editor.save('a.scene.ron')";

#[test]
fn the_edit_just_before_an_abort_or_a_segmentation_fault_comes_back_without_its_plugin() {
    let faulty = Fixture::new("faulty", FAULTY);
    for how in ["abort", "segv", "overflow"] {
        let sandbox = Sandbox::default();
        crash(&sandbox, &faulty, &format!("{SAVED} scene.spawn('Last'):add('Cargo', {{ tons = 7 }})"), how);
        assert!(sandbox.lua("").stderr.contains("plugin \"faulty\" was running when Mortise last stopped"));
        assert_eq!(sandbox.lua("").stderr, "");
        sandbox.mortise(["recover", "a.scene.ron", "-o", "out.scene.ron"]).ok();
        let text = sandbox.read("out.scene.ron");
        assert!(text.contains("\"faulty.Cargo\": (tons: 7)") && text.contains("\"faulty.Cargo\": \""), "{text}");
        assert!(!sandbox.read("a.scene.ron").contains("Last"));
        assert!(
            sandbox.mortise(["recover", "a.scene.ron", "-o", "b.scene.ron"]).failure().contains("no crash has left")
        );
    }
}

#[test]
fn saved_undone_and_cleanly_ended_work_leaves_nothing() {
    let (sandbox, faulty) = (Sandbox::default(), Fixture::new("faulty", FAULTY));
    crash(&sandbox, &faulty, SAVED, "abort");
    crash(&sandbox, &faulty, "editor.open('a.scene.ron') scene.spawn('Undone') editor.undo()", "abort");
    sandbox.lua("editor.open('a.scene.ron') scene.spawn('Dropped')").ok();
    sandbox.mortise(["recover", "a.scene.ron", "-o", "out.scene.ron"]).failure();
    assert_eq!(sandbox.path("home/recovery").read_dir().unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_kill_just_after_a_save_offers_nothing_older_and_a_scripts_exit_is_no_crash() {
    let sandbox = Sandbox::default();
    let script = format!(
        "{SAVED} scene.spawn('First') os.execute('sleep 0.5') scene.spawn('Second') editor.save() os.execute('kill -9 $PPID')"
    );
    assert_eq!(start(&sandbox, &script, &[]).wait().unwrap().code(), None);
    sandbox.mortise(["recover", "a.scene.ron", "-o", "out.scene.ron"]).failure();

    assert_eq!(sandbox.lua("scene.spawn('Dropped') os.exit(3)").status, Some(3));
    assert_eq!((sandbox.lua("").stderr.as_str(), sandbox.path("home/recovery").read_dir().unwrap().count()), ("", 0));
}

#[cfg(unix)]
#[test]
fn a_script_that_is_asked_to_end_keeps_its_last_edit_and_blames_no_plugin() {
    let sandbox = Sandbox::default();
    let mut child = start(&sandbox, &format!("{SAVED} scene.spawn('Last') print('ready') while true do end"), &[]);
    BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    Outcome::of(std::process::Command::new("sh").args(["-c", &format!("kill {}", child.id())])).ok();
    assert_eq!((child.wait().unwrap().code(), sandbox.lua("").stderr.as_str()), (None, ""));
    sandbox.mortise(["recover", "a.scene.ron", "-o", "a.scene.ron"]).ok();
    assert!(sandbox.read("a.scene.ron").contains("Last"));
}

#[test]
fn a_torn_last_record_is_dropped_and_an_untitled_scene_is_found_by_its_script() {
    let (sandbox, faulty) = (Sandbox::default(), Fixture::new("faulty", FAULTY));
    crash(&sandbox, &faulty, "scene.spawn('Whole') scene.spawn('Torn')", "abort");
    let [journal] = &journals(&sandbox, "journal")[..] else { panic!("one scene has one journal") };
    let bytes = std::fs::read(journal).unwrap();
    let checkpoint = bytes.iter().position(|byte| *byte == 0).unwrap() + 1;
    let count =
        |bytes: &[u8]| mortise_files::journal::reader::replay("journal", bytes, Default::default()).unwrap().count();
    assert!((checkpoint..bytes.len()).all(|length| count(&bytes[..length]) == 1) && count(&bytes) == 2);

    std::fs::write(journal, [&bytes[..bytes.len() - 9], &[0; 99]].concat()).unwrap();
    sandbox.mortise(["recover", "script.lua", "-o", "out.scene.ron"]).ok();
    assert!(sandbox.read("out.scene.ron").contains("Whole") && !sandbox.read("out.scene.ron").contains("Torn"));
}

#[test]
fn the_next_window_offers_the_work_back_and_to_go_without_the_plugin() {
    let (sandbox, faulty) = (Rc::<Sandbox>::default(), Fixture::new("faulty", FAULTY));
    crash(&sandbox, &faulty, "scene.spawn('Untitled work')", "abort");
    let script = format!("{SAVED} scene.spawn('Last'):add('Cargo', {{ tons = 7 }}) editor.run('faulty.segv')");
    start(&sandbox, &script, &["--plugin", faulty.path().to_str().unwrap()]).wait().unwrap();

    let editor = Setup::only(&["transform"]).plugin(faulty.path()).watching().headless_in(sandbox.clone());
    editor.editor.tabs.open(&sandbox.path("a.scene.ron")).unwrap();
    let editor = editor.with_window([900, 600]);
    assert!(editor.sees_part("\"faulty\" was running"), "{:?}", editor.labels());
    editor.click("Start Without It");
    editor.click("Recover");
    assert_eq!(
        (editor.outline().as_str(), editor.is_modified(), editor.editor.scenes.tabs().len()),
        ("Saved Last", true, 1)
    );
    assert_eq!(editor.plugin("faulty").state, "disabled");
    editor.click("Recover");
    assert_eq!(
        (editor.outline().as_str(), editor.editor.scenes.path(editor.editor.scenes.active())),
        ("Untitled work", None)
    );

    editor.click("a *");
    editor.press("Ctrl+S");
    assert!(sandbox.read("a.scene.ron").contains("(tons: 7)"));
    editor.run("plugins.enable", ("faulty".to_owned(), true));
    assert_eq!(editor.field::<u32>(editor.entity("Last"), "Cargo", "tons"), 7);
}

#[test]
fn a_hang_is_named_at_once_and_at_the_next_start_and_two_editors_keep_their_own_journals() {
    let (sandbox, faulty) = (Sandbox::default(), Fixture::new("faulty", FAULTY));
    sandbox.lua(SAVED).ok();
    let script = "editor.open('a.scene.ron') scene.spawn('Hung') editor.run('faulty.hang')";
    let mut hung = start(&sandbox, script, &["--plugin", faulty.path().to_str().unwrap()]);
    let warning = BufReader::new(hung.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(warning.contains("plugin \"faulty\" may be hanging"), "{warning}");

    let recover = || sandbox.mortise(["recover", "a.scene.ron", "-o", "out.scene.ron"]);
    recover().failure();
    crash(&sandbox, &faulty, "editor.open('a.scene.ron') scene.spawn('Other')", "abort");
    hung.kill().and_then(|()| hung.wait()).unwrap();
    assert!(sandbox.lua("").stderr.contains("plugin \"faulty\" was hanging"));
    for name in ["Other", "Hung"] {
        recover().ok();
        assert!(sandbox.read("out.scene.ron").contains(name));
    }
}

#[test]
fn a_library_that_crashes_as_it_loads_is_refused_and_the_old_version_runs_on() {
    let good = "#[command(\"faulty.ping\")] fn ping(_: &mut Editor) -> Result<()> { Ok(()) }";
    let faulty = Fixture::new("faulty", good);
    let editor = Setup::only(&[]).plugin(faulty.path()).headless();
    for source in [
        "#[derive(Component)] struct C { a: u8 } impl Default for C { fn default() -> Self { std::process::abort() } }",
        "#[on_load] fn load(_: &mut Editor) -> Result<()> { std::process::exit(0) }",
    ] {
        faulty.rebuild(source);
        let error = editor.editor.plugins.load(&faulty.path()).unwrap_err().to_string();
        assert!(error.contains("faulty") && error.contains("it crashes as it loads"), "{error}");
        editor.run("faulty.ping", ());
    }
    let library = faulty.path().to_string_lossy().into_owned();
    assert!(editor.sandbox.mortise(["plugin", "check", &library]).failure().contains("crashes as it loads"));
    for refused in [&library, "missing.so"] {
        let error = editor.sandbox.mortise(["plugin", "list", "--plugin", refused]).failure();
        assert!(error.contains(&format!("--plugin {refused} was refused")), "{error}");
    }
}

/// Random edits, undo and redo, each followed by a comparison of the scene with its journal.
#[test]
fn the_journal_replays_to_the_scene_after_any_edits() {
    let (editor, mut random) = (Setup::only(&["transform"]).headless(), fastrand::Rng::with_seed(7));
    editor.spawn("First", None);
    let listing = |document: &mortise_document::Document| {
        let line = |entity: mortise_document::Snapshot| {
            let rows = entity.rows.iter().map(|row| Value::Struct(row.fields(true)).to_string());
            (entity.id, entity.name, entity.parent, rows.collect::<String>())
        };
        document.descendants(Entity::NONE).map(|id| line(document.snapshot(id))).collect::<Vec<_>>()
    };
    for _ in 0..12 {
        for _ in 0..40 {
            match random.u8(..8) {
                0 if editor.steps().len() > 1 => drop(editor.undo()),
                1 => drop(editor.redo()),
                // A refused move rolls back those before it.
                _ => drop(editor.try_edit(|document| {
                    (0..random.u8(1..6)).try_for_each(|number| {
                        let all: Vec<Entity> = document.descendants(Entity::NONE).collect();
                        let [one, other] = [(); 2].map(|()| random.choice(&all).copied().unwrap_or_default());
                        match random.u8(..10) {
                            _ if all.len() < 3 => document.spawn("Root", Entity::NONE).map(drop),
                            0 => document.destroy(one),
                            1..=3 => document.place(one, document.snapshot(other).parent, other),
                            4 => document.place(one, other, Entity::NONE),
                            5 => document.set(one, "Transform", fields!(scale: Vec3::splat(number.into()))),
                            _ => document.spawn("Child", other).map(drop),
                        }
                    })
                })),
            }
        }
        editor.wait_until(|editor| {
            let bytes = journals(&editor.sandbox, "journal").pop().and_then(|file| std::fs::read(file).ok());
            let replayed = bytes
                .map(|bytes| mortise_files::journal::reader::replay("journal", &bytes, Default::default()).unwrap());
            replayed.is_some_and(|replayed| listing(&replayed) == editor.read(listing))
        });
    }
}

/// Each transaction gives all the entities the next number, so a state that the scene never had has two.
#[test]
fn a_kill_at_any_moment_leaves_a_whole_file_and_a_recent_state() {
    const SCRIPT: &str = "
        local all = {}
        editor.transaction('Build', function() for i = 1, 200 do all[i] = scene.spawn('n0') end end)
        editor.save('a.scene.ron')
        for n = 1, math.huge do
            editor.transaction('Count', function() for _, e in ipairs(all) do e.name = 'n' .. n end end)
            print(n)
            if n % PERIOD == 0 then editor.save() end
        end";
    let (reader, mut random, mut recovered) = (Setup::only(&[]).headless(), fastrand::Rng::with_seed(1), 0);
    // Saves may follow each other so closely that the journal never gets ahead. So the last round makes none.
    for (period, shortest_life) in [(5, 0); 9].into_iter().chain([(u32::MAX, 1500)]) {
        let sandbox = Sandbox::default();
        let mut child = start(&sandbox, &SCRIPT.replace("PERIOD", &period.to_string()), &[]);
        let mut counts =
            BufReader::new(child.stdout.take().unwrap()).lines().map(|line| line.unwrap().parse::<u32>().unwrap());
        let (mut seen, life) =
            (vec![(counts.next().unwrap(), Instant::now())], Duration::from_millis(random.u64(shortest_life..1600)));
        let rest = std::thread::spawn(move || counts.map(|count| (count, Instant::now())).collect::<Vec<_>>());
        std::thread::sleep(life);
        let killed = Instant::now();
        child.kill().and_then(|()| child.wait()).unwrap();
        seen.extend(rest.join().unwrap());

        let state = |file: &str| {
            reader.editor.tabs.open_instead(&sandbox.path(file)).unwrap();
            let outline = reader.outline();
            let names: Vec<&str> = outline.split(' ').collect();
            assert_eq!(names, [names[0]; 200]);
            names[0][1..].parse::<u32>().unwrap()
        };
        let (saved, last) = (state("a.scene.ron"), seen[seen.len() - 1].0);
        assert!(saved % period == 0 && (last.saturating_sub(period)..=last).contains(&saved), "{saved} of {last}");
        let has_edits = sandbox.mortise(["recover", "a.scene.ron", "-o", "out.scene.ron"]).status == Some(0);
        let best = if has_edits { state("out.scene.ron") } else { saved };
        let due = seen.iter().rfind(|(_, when)| *when + Duration::from_secs(1) < killed).map_or(0, |(count, _)| *count);
        assert!((due..=last + 1).contains(&best), "{best} is not from {due} to {last}");
        recovered += u32::from(has_edits);
    }
    assert!(recovered > 0);
}
