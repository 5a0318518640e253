use super::*;
use crate::disk::write;
use std::fs;

const QUIET: Duration = Duration::from_millis(20);

fn project() -> (tempfile::TempDir, PathBuf, Watcher) {
    let folder = tempfile::tempdir().unwrap();
    let root = real_path(folder.path()).unwrap().join("project");
    for file in ["assets/a/b/x.obj", "plugins/p/Cargo.toml", "plugins/p/src/lib.rs", "plugins/p/target/y", ".git/z"] {
        write(&root.join(file), "").unwrap();
    }
    (folder, root, Watcher::start(|| {}))
}

/// Everything that is reported up to and with this path.
#[track_caller]
fn changes_until(watch: &Watch, path: &Path) -> BTreeSet<PathBuf> {
    let (mut changed, started) = (BTreeSet::new(), Instant::now());
    while !changed.contains(path) {
        assert!(started.elapsed().as_secs() < 60, "{} is not among {changed:?}", path.display());
        std::thread::sleep(QUIET);
        changed.extend(watch.take_changed());
    }
    changed
}

#[test]
fn a_tree_takes_one_system_watch_and_what_lies_in_it_takes_none() {
    let (_folder, root, watcher) = project();
    let (sources, assets, src) = (watcher.watch(QUIET), watcher.watch(QUIET), root.join("plugins/p/src"));
    sources.add_tree(&src).unwrap();
    assets.add_tree(&root).unwrap();
    sources.add_folder(&root.join("plugins/p")).unwrap();
    assert_eq!(lock(&watcher.0).system.watched(), [root.as_path()]);
    fs::write(src.join("lib.rs"), "1").unwrap();
    changes_until(&sources, &src.join("lib.rs"));
    changes_until(&assets, &src.join("lib.rs"));

    drop(assets);
    assert_eq!(lock(&watcher.0).system.watched().len(), 2);
    fs::write(src.join("new.rs"), "2").unwrap();
    changes_until(&sources, &src.join("new.rs"));
}

#[test]
fn hidden_files_and_build_output_are_left_out() {
    let (_folder, root, watcher) = project();
    let watch = watcher.watch(QUIET);
    watch.add_tree(&root).unwrap();
    for file in [".git/z", "assets/.swap", "plugins/p/target/y", "assets/a/b/x.obj"] {
        fs::write(root.join(file), "1").unwrap();
    }
    let last = root.join("assets/a/b/x.obj");
    assert_eq!(changes_until(&watch, &last), [last].into());
}

#[test]
fn a_folder_that_is_replaced_is_watched_again() {
    let (_folder, root, watcher) = project();
    let (watch, assets) = (watcher.watch(QUIET), root.join("assets"));
    watch.add_tree(&assets).unwrap();
    fs::remove_dir_all(&assets).unwrap();
    changes_until(&watch, &assets);
    fs::create_dir(&assets).unwrap();
    changes_until(&watch, &assets);
    fs::write(assets.join("new.obj"), "").unwrap();
    changes_until(&watch, &assets.join("new.obj"));
}

#[test]
fn a_folder_that_never_goes_quiet_is_still_reported() {
    let (_folder, root, watcher) = project();
    let watch = watcher.watch(Duration::from_secs(3600));
    watch.add_tree(&root).unwrap();
    fs::write(root.join("busy.log"), "1").unwrap();
    assert_eq!(changes_until(&watch, &root.join("busy.log")).len(), 1);
}

#[test]
#[cfg(unix)]
fn links_are_followed_and_changes_are_spelled_as_they_were_added() {
    let (_folder, root, watcher) = project();
    let (watch, linked_folder, linked_file) = (watcher.watch(QUIET), root.join("kit"), root.join("y.obj"));
    std::os::unix::fs::symlink(root.join("assets/a"), &linked_folder).unwrap();
    std::os::unix::fs::symlink(root.join("plugins/p/target/y"), &linked_file).unwrap();
    watch.add_tree(&linked_folder).unwrap();
    assert!(watch.add_file(&linked_file) && !watch.add_file(&linked_file));
    fs::write(root.join("assets/a/b/x.obj"), "1").unwrap();
    changes_until(&watch, &linked_folder.join("b/x.obj"));
    fs::write(root.join("plugins/p/target/y"), "1").unwrap();
    changes_until(&watch, &linked_file);
}
