//! Declares commands and services: functions from plain values to a plain value.

use super::parameters::{Argument, Call, Kind, Output};
use crate::component::qualified;
use crate::records::{CommandInfo, point};
use crate::ui::Ui;
use crate::{Data, Field, Result, Value, title_case};

/// `#[command("id", ...)]`: an action for menus, shortcuts, the palette, Lua and other plugins.
///
/// Its parameters by value are its arguments, and it may return any [`Data`](trait@Data). All its
/// edits are one undo step. The palette lists it unless it needs arguments or is `hidden`.
pub struct Command {
    id: String,
    info: CommandInfo,
}

impl Command {
    #[doc(hidden)]
    pub fn new(function: &str, doc: &str) -> Self {
        let info = CommandInfo { title: title_case(function), doc: doc.into(), order: 500, ..CommandInfo::default() };
        Self { id: qualified(function), info }
    }

    options! {
        /// Its id; the default is `plugin.function`.
        named(id: &str) => |this| this.id = id.into();
        /// Its name in menus and the history; the default comes from the function's name.
        title(title: &str) => |this| if !this.info.title.is_empty() { this.info.title = title.into() };
        /// It is only for programs: it has no title, and the palette leaves it out.
        hidden() => |this| this.info.title.clear();
        /// Its icon, from [`icons`](crate::icons).
        icon(icon: &str) => |this| this.info.icon = icon.into();
        /// The menu that holds it, such as `"Edit"` or `"Create/Light"`.
        menu(path: &str) => |this| this.info.menu = path.into();
        /// Its place in the menu; the default is 500. A line divides each hundred from the next.
        order(order: i32) => |this| this.info.order = order;
        /// Its shortcut, such as `"Ctrl+Shift+D"` or `"F2"`. Users can rebind it.
        shortcut(keys: &str) => |this| this.info.shortcut = keys.into();
        /// The shortcut works only while the panel of this title is hovered or focused.
        panel(title: &str) => |this| this.info.panel = title.into();
        /// Each of its edits is an undo step of its own, and an error rolls none of them back.
        own_steps() => |this| this.info.own_steps = true;
        /// Every Lua script has it as a function, also a game's: `door.open(...)` for the id `door.open`.
        /// Those scripts may be a stranger's, so it must not reach files or processes for them.
        for_scripts() => |this| this.info.for_scripts = true;
    }
}

impl Kind for Command {
    fn point(&self) -> &'static str {
        point::COMMAND
    }
    fn id(&self) -> String {
        self.id.clone()
    }
    fn info(&self) -> Result<Value> {
        Ok(self.info.to_value())
    }
}

/// `#[service("name/1")]`: a function that other plugins reach with [`Editor::call`].
///
/// It takes and returns values as a [`Command`] does, and may also take `&mut Ui` to draw where its
/// caller stands. The number in its name is the version of its signature.
///
/// [`Editor::call`]: crate::Editor::call
pub struct Service(String);

impl Service {
    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self(qualified(function))
    }

    options! {
        /// Its name and version.
        named(name: &str) => |this| this.0 = name.into();
    }
}

impl Kind for Service {
    fn point(&self) -> &'static str {
        point::SERVICE
    }
    fn id(&self) -> String {
        self.0.clone()
    }
}

provide!(Ui, [Service], |_call| Ui::new());

fn argument<T: Data>(call: &mut Call, position: usize, name: &str) -> Result<T> {
    call.take(position).map_err(|error| error.within(format_args!("argument {} ({name})", position + 1)))
}

impl<T: Data> Argument<Command> for T {
    fn describe(command: &mut Command, name: &str) {
        command.info.parameters.push(Field { name: name.into(), ty: T::ty(), ..Field::default() });
    }
    fn fetch(call: &mut Call, position: usize, name: &str) -> Result<Self> {
        argument(call, position, name)
    }
}

impl<T: Data> Argument<Service> for T {
    fn fetch(call: &mut Call, position: usize, name: &str) -> Result<Self> {
        argument(call, position, name)
    }
}

macro_rules! replies {
    ($($kind:ty),*) => {$(
        impl<T: Data> Output<$kind> for T {
            fn deliver(self, call: &mut Call) -> Result<()> {
                call.reply = self.to_value();
                Ok(())
            }
        }
    )*};
}
replies!(Command, Service);
