//! What `--help` says below each command's arguments. A test runs the examples.

pub const MORTISE: &str = "\
With no command, it opens the editor. Results go to standard output, and logs, progress and errors to standard error.

Examples:
  mortise
  mortise game
  mortise game/scenes/main.scene.ron --script tidy.lua

Exit status:
  0  Success
  1  Failure; for check, merge and plugin test, also problems, conflicts or failed tests
  2  Wrong usage

Environment:
  MORTISE_HOME       One folder for all per-user settings, plugins, caches and recovery data
  WGPU_BACKEND       The graphics interface: vulkan, gl, metal or dx12
  MORTISE_AUDIO_OUT  A WAV file that gets the sound in place of a device
  CC                 The compiler for C plugins [default: cc]
  CARGO_HOME         Where to look for bin/cargo if it is not on the PATH [default: ~/.cargo]";

pub const NEW: &str = "\
The project has a start scene, is ready for git, and is trusted.

Examples:
  mortise new game --demo
  mortise new \"my level\"";

pub const RUN: &str = "\
The script has Lua's standard library, and `scene` and `editor`; it is not sandboxed. `print` goes to standard output.
An error that it does not catch gives exit status 1.

Examples:
  mortise run tidy.lua
  mortise run tidy.lua --project game -- --dry-run 3";

pub const INFO: &str = "\
The bounds are in world space. It needs no graphics adapter.

Examples:
  mortise info game/scenes/main.scene.ron
  mortise info door.obj --json";

pub const CONVERT: &str = "\
Scenes end in .scene.ron. The built-in plugins read and write .obj, .gltf and .glb, and read .hazel, .hproj and images.
What a format has no place for is left out with a warning.

Examples:
  mortise convert door.obj door.glb
  mortise convert door.glb game/scenes/door.scene.ron";

pub const RENDER: &str = "\
With no camera or light, everything is framed and lit. It needs a graphics adapter, but no display.

Examples:
  mortise render door.obj -o door.png --size 512x512";

pub const SCREENSHOT: &str = "\
It needs a graphics adapter, but no display. The script can act as a user does, with editor.click and editor.press.

Examples:
  mortise screenshot game -o editor.png --size 900x500 --script tidy.lua";

pub const CHECK: &str = "\
It prints one line for each thing that would be broken in the editor, such as a reference, a prefab instance or a merge
conflict, and then has exit status 1. For a project that has plugins of its own and that you have not trusted, pass
--trust.

Examples:
  mortise check game";

pub const PLAY: &str = "\
F11 fills the screen. A script's `print` goes to standard output. A built game takes the same options.

Examples:
  mortise play game --frames 60 -o last.png --size 640x360";

pub const BUILD: &str = "\
The game is for this operating system and processor. A project that fails `check` is refused. Only a project that has
Rust or C plugins of its own needs a compiler.

Examples:
  mortise build game -o built-game";

pub const LICENCES: &str = "\
A built game has the same text in its licences folder.

Examples:
  mortise licences";

pub const MERGE: &str = "\
It prints one line for each conflict, and then has exit status 1; the merged file still opens. To have git use it:
git config merge.mortise.driver \"mortise merge %O %A %B\"

Examples:
  mortise merge base.scene.ron ours.scene.ron theirs.scene.ron -o merged.scene.ron";

pub const RECOVER: &str = "\
The work then leaves the journal. If several crashes left some, each run gives the latest. With none, the exit status
is 1.

Examples:
  mortise recover game/scenes/main.scene.ron -o rescued.scene.ron";

pub const COMPLETIONS: &str = "\
Save it as ~/.local/share/bash-completion/completions/mortise, as _mortise in a folder of zsh's $fpath, or as
~/.config/fish/completions/mortise.fish.

Examples:
  mortise completions bash";

pub const BEVY: &str = "\
The game's components become component types in the editor, and each scene becomes a glTF file in the game's assets.

Examples:
  mortise bevy new tower";

pub const BEVY_NEW: &str = "\
The game is for Bevy 0.19, and needs Rust 1.95. Its first build takes many minutes.

Examples:
  mortise bevy new maze";

pub const BEVY_ADD: &str = "\
It changes none of the game's code, and says what you need to add. In a game that is a project already, it replaces the
copy of the crate with this editor's.

Examples:
  mortise bevy add maze";

pub const BEVY_EXPORT: &str = "\
The editor does this by itself while the project is open. Run it in a new clone, or before you release the game.

Examples:
  mortise bevy export maze";

pub const PLUGIN: &str = "\
A plugin in Rust needs Rust 1.88 or later to build, and one in C needs gcc or clang. One in Lua needs nothing. Any plugin
can do all that you can, and to build, check or install one is to run it.

Examples:
  mortise plugin list";

pub const PLUGIN_NEW: &str = "\
In a project's plugins folder, the editor builds and loads it whenever the project is open. A crate gets a copy of the
SDK in .mortise-sdk, which those of one project share. A C plugin gets the headers in its include folder.

Examples:
  mortise plugin new game/plugins/beacon
  mortise plugin new game/plugins/loot --lua";

pub const PLUGIN_FORK: &str = "\
The fork keeps the plugin's id, so it takes the built-in's place wherever it is loaded: in a project's plugins folder,
with `plugin dev`, or once it is installed.

Examples:
  mortise plugin fork history_panel my-history";

pub const PLUGIN_UPDATE_SDK: &str = "\
A plugin keeps working without this; it gives you what a newer Mortise has added. Edits to the copy are lost, and those
who share the project then need a Mortise that is as new.

Examples:
  mortise plugin update-sdk game";

pub const PLUGIN_BUILD: &str = "\
This is a debug build. Any command loads the library with --plugin. For a Lua plugin, it checks that the plugin loads,
and prints its folder.

Examples:
  mortise plugin build game/plugins/beacon";

pub const PLUGIN_DEV: &str = "\
A compile error goes to the Console, and the old code keeps running.

Examples:
  mortise plugin dev game/plugins/beacon";

pub const PLUGIN_TEST: &str = "\
Each script gets an editor of its own, with none of your settings. If any fails, the exit status is 1. Plugins that this
one requires are built and loaded if they lie beside it. If there is a folder tests/project, each script runs in a
copy of that project.

Examples:
  mortise plugin test game/plugins/beacon";

pub const PLUGIN_PACKAGE: &str = "\
The package is written into the plugin's folder, and is for this operating system and processor. That of a Lua plugin
is for all of them.

Examples:
  mortise plugin package game/plugins/beacon";

pub const PLUGIN_INSTALL: &str = "\
It takes the place of any earlier version, and is loaded in every project from the next start. Rust is not needed.

Examples:
  mortise plugin install beacon-0.1.0-linux-x86_64.mortise-plugin";

pub const PLUGIN_REMOVE: &str = "\
Scenes keep its components as unclaimed data. To leave out a built-in plugin, pass --without ID.

Examples:
  mortise plugin remove beacon";

pub const PLUGIN_CHECK: &str = "\
If it cannot be loaded, this says why and has exit status 1.

Examples:
  mortise plugin check game/plugins/beacon/target/debug/libbeacon.so";

pub const PLUGIN_LIST: &str = "\
Each has its id, version and library. With --project, that project's own are built and listed too.

Examples:
  mortise plugin list --json";
