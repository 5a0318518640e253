//! Asks the editor to load or unload code once the panel has returned, since the plugin in question
//! can be this one.

use mortise_sdk::prelude::*;

#[derive(State, Default)]
pub struct Requests {
    /// A command of the editor's, and its arguments.
    #[field(skip)]
    waiting: Option<(&'static str, Value)>,
}

impl Requests {
    pub fn ask(&mut self, editor: Editor, command: &'static str, arguments: impl Data) -> Result<()> {
        self.waiting = Some((command, arguments.to_value()));
        editor.run_later("plugins.carry_out")
    }
}

#[command(hidden, own_steps)]
fn carry_out(editor: &mut Editor) -> Result<()> {
    let waiting = editor.state::<Requests>()?.waiting.take();
    waiting.map_or(Ok(()), |(command, arguments)| editor.run(command, arguments))
}
