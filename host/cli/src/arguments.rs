//! The command line's grammar, with a line of help for each part.

use crate::help;
use clap::{Args, CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use std::path::PathBuf;

/// The longest side of a picture, which every graphics adapter allows.
const MAX_SIDE: u32 = 8192;

/// A 3D and 2D scene editor in which everything is a hot-reloadable plugin.
#[derive(Parser)]
#[command(name = "mortise", version, after_help = help::MORTISE)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// The project or scene to open [default: the last project, or a copy of the demo]
    #[arg(value_name = "PROJECT|SCENE")]
    pub path: Option<PathBuf>,
    /// A Lua script to run once the editor is open
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Options for every command")]
pub struct Options {
    /// The project [default: the one around the file]
    #[arg(long, global = true, value_name = "DIR")]
    pub project: Option<PathBuf>,
    /// Also load this library or Lua plugin's folder, in place of any with its id; repeatable
    #[arg(long, global = true, value_name = "PLUGIN")]
    pub plugin: Vec<PathBuf>,
    /// Leave this plugin out; repeatable
    #[arg(long, global = true, value_name = "ID")]
    pub without: Vec<String>,
    /// Build and load this project's own plugins, which runs their code
    #[arg(long, global = true)]
    pub trust: bool,
    #[arg(skip)]
    pub start: crate::crashes::Start,
}

#[derive(Subcommand)]
pub enum Command {
    /// Make a project
    #[command(after_help = help::NEW)]
    New {
        /// A new or empty folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Fill it with the demo
        #[arg(long)]
        demo: bool,
    },
    /// Run a Lua script on an empty scene, with no window
    #[command(after_help = help::RUN)]
    Run {
        /// The script
        #[arg(value_name = "SCRIPT.lua")]
        script: PathBuf,
        /// What the script finds in `arg`; put -- before any that begin with a dash
        #[arg(value_name = "ARG", allow_negative_numbers = true)]
        arguments: Vec<String>,
    },
    /// Count a scene's entities, triangles and components, and give its bounds
    #[command(after_help = help::INFO)]
    Info {
        /// A scene, or any file that can be imported
        file: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Convert between scenes and any formats that plugins import and export, by extension
    #[command(after_help = help::CONVERT)]
    Convert {
        /// The file to read
        #[arg(value_name = "IN")]
        input: PathBuf,
        /// The file to write; side files go beside it
        #[arg(value_name = "OUT")]
        output: PathBuf,
    },
    /// Draw a scene from its primary camera
    #[command(after_help = help::RENDER)]
    Render {
        /// A scene, or any file that can be imported
        file: PathBuf,
        #[command(flatten)]
        picture: Picture,
    },
    /// Draw the whole editor window, off screen
    #[command(after_help = help::SCREENSHOT)]
    Screenshot {
        /// The project or scene to open [default: the last project, or a copy of the demo]
        #[arg(value_name = "PROJECT|SCENE")]
        path: Option<PathBuf>,
        #[command(flatten)]
        picture: Picture,
        /// A Lua script to run first
        #[arg(long, value_name = "FILE")]
        script: Option<PathBuf>,
    },
    /// List broken references, missing plugins and script syntax errors; fails if there are any
    #[command(after_help = help::CHECK)]
    Check {
        /// A project, a scene, or any file that can be imported
        #[arg(value_name = "PROJECT|SCENE")]
        path: PathBuf,
    },
    /// Play a project or a scene in a window, with no editor around it
    #[command(after_help = help::PLAY)]
    Play {
        /// The project or scene to play [default: the last project, or a copy of the demo]
        #[arg(value_name = "PROJECT|SCENE")]
        path: Option<PathBuf>,
        #[command(flatten)]
        game: GameOptions,
    },
    /// Make a folder with a game that runs with no Mortise and no Rust, and print its program's path
    #[command(after_help = help::BUILD)]
    Build {
        /// The project's folder
        #[arg(value_name = "PROJECT")]
        path: PathBuf,
        /// A new or empty folder, or that of an earlier build
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
    },
    /// Print the licences of all that this program holds
    #[command(after_help = help::LICENCES)]
    Licences,
    /// Merge two versions of a scene or prefab, by entity and field; fails if there are conflicts
    #[command(after_help = help::MERGE)]
    Merge {
        /// The version that both come from
        base: PathBuf,
        /// Our version, whose values stay in place in a conflict
        ours: PathBuf,
        /// Their version
        theirs: PathBuf,
        /// The file to write [default: OURS]
        #[arg(short, long, value_name = "OUT")]
        output: Option<PathBuf>,
    },
    /// Write a scene with the unsaved edits that a crash left; fails if there are none
    #[command(after_help = help::RECOVER)]
    Recover {
        /// The scene; for an untitled one, its project or the script that was running
        scene: PathBuf,
        /// The file to write
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
    },
    /// Make, build, test, share and list plugins
    #[command(subcommand, after_help = help::PLUGIN)]
    Plugin(PluginCommand),
    /// Use Mortise as the level editor of a Bevy game
    #[command(subcommand, after_help = help::BEVY)]
    Bevy(BevyCommand),
    /// Print the script with which a shell completes this command's arguments
    #[command(after_help = help::COMPLETIONS)]
    Completions {
        /// The shell
        shell: Shell,
    },
}

pub fn completions(shell: Shell) -> String {
    // The generator would offer hidden commands too.
    let mut grammar = Arguments::command().mut_subcommand("plugin", |plugin| {
        let shown = plugin.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
        clap::Command::new("plugin").about(plugin.get_about().cloned().unwrap_or_default()).subcommands(shown)
    });
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut grammar, "mortise", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

#[derive(Args)]
pub struct Picture {
    /// The picture to write
    #[arg(short, long, value_name = "PNG")]
    pub output: PathBuf,
    /// Its size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
}

/// A game that was made with Mortise. F11 fills the screen.
#[derive(Parser)]
pub struct GameArguments {
    #[command(flatten)]
    pub game: GameOptions,
}

#[derive(Args)]
pub struct GameOptions {
    /// Run this many updates of 1/60 s with no window, and end
    #[arg(long, value_name = "N")]
    pub frames: Option<u32>,
    /// Write the last of those as a picture
    #[arg(short, long, value_name = "PNG", requires = "frames")]
    pub output: Option<PathBuf>,
    /// The size of the window or the picture
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    /// A Lua script to run once the game has begun, which can press keys and step it
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| format!("write a width and height from 1 to {MAX_SIDE}, such as 1280x720"))
}

#[derive(Subcommand)]
pub enum BevyCommand {
    /// Make a small Bevy game that is also a project
    #[command(after_help = help::BEVY_NEW)]
    New {
        /// A new or empty folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Make a project of a Bevy game that you have, and give it the crate mortise-bevy
    #[command(after_help = help::BEVY_ADD)]
    Add {
        /// The folder of the game's Cargo.toml
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Export every scene as a level for the game, and print their paths in its assets
    #[command(after_help = help::BEVY_EXPORT)]
    Export {
        /// The project's folder
        #[arg(value_name = "PROJECT")]
        folder: PathBuf,
    },
}

#[derive(Args)]
pub struct Source {
    /// The plugin's folder
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
}

#[derive(Subcommand)]
pub enum PluginCommand {
    /// Make a working plugin with a test; its id is the folder's name
    #[command(after_help = help::PLUGIN_NEW)]
    New {
        #[command(flatten)]
        plugin: Source,
        /// Write it in Lua, which needs no compiler [default: Rust]
        #[arg(long)]
        lua: bool,
        /// Write it in C
        #[arg(long, conflicts_with = "lua")]
        c: bool,
    },
    /// Make a plugin of your own from the source of a built-in one or of an example
    #[command(after_help = help::PLUGIN_FORK)]
    Fork {
        /// The id of the built-in plugin, or the name of the example
        id: String,
        #[command(flatten)]
        plugin: Source,
    },
    /// Replace the copy of the SDK that a plugin builds against with this editor's
    #[command(after_help = help::PLUGIN_UPDATE_SDK)]
    UpdateSdk {
        /// The plugin's folder, or its project
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Build a plugin, and print the library's path
    #[command(after_help = help::PLUGIN_BUILD)]
    Build(Source),
    /// Open the editor, and rebuild and reload a plugin at each save
    #[command(after_help = help::PLUGIN_DEV)]
    Dev(Source),
    /// Build a plugin, and run its tests/*.lua in an off-screen editor
    #[command(after_help = help::PLUGIN_TEST)]
    Test(Source),
    /// Make one file of a plugin and its assets, and print its path
    #[command(after_help = help::PLUGIN_PACKAGE)]
    Package(Source),
    /// Install a package for this user
    #[command(after_help = help::PLUGIN_INSTALL)]
    Install {
        /// The package
        file: PathBuf,
    },
    /// Remove an installed plugin
    #[command(after_help = help::PLUGIN_REMOVE)]
    Remove {
        /// Its id
        id: String,
    },
    /// Say whether this editor can load a plugin, and what it registers
    #[command(after_help = help::PLUGIN_CHECK)]
    Check {
        /// Its library or its folder
        #[arg(value_name = "PLUGIN")]
        library: PathBuf,
    },
    /// What the editor runs in a child process, to see whether a library crashes as it loads
    #[command(hide = true)]
    Probe { copies: PathBuf, cache: PathBuf },
    /// What a window runs in a child process, to ask whether to stop a plugin that does not return
    #[command(hide = true)]
    AskToStop { id: String },
    /// What a window runs in a child process, to show the progress of a long call
    #[command(hide = true)]
    ShowProgress,
    /// What a window runs in a child process, to say that it keeps crashing
    #[command(hide = true)]
    SayStopped { text: String },
    /// List the loaded plugins
    #[command(after_help = help::PLUGIN_LIST)]
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}
