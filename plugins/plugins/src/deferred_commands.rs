//! Asks the editor to load or unload code once the panel has returned, since the plugin in question
//! can be this one.

use mortise_sdk::extensions::Function;
use mortise_sdk::prelude::*;

type Request = Box<dyn FnOnce() -> Result<()>>;

#[derive(State, Default)]
pub struct Requests {
    #[field(skip)]
    waiting: Option<Request>,
}

impl Requests {
    pub fn ask<A: Data, R: Data>(&mut self, editor: Editor, function: &Function<A, R>, arguments: A) -> Result<()> {
        let call = function.prepare(&arguments);
        self.waiting = Some(Box::new(|| call.call().map(drop)));
        editor.run_later("plugins.carry_out")
    }
}

#[command(hidden, own_steps)]
fn carry_out(editor: &mut Editor) -> Result<()> {
    let waiting = editor.state::<Requests>()?.waiting.take();
    waiting.map_or(Ok(()), |call| call())
}
