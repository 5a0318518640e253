//! Declares commands and services. Both are functions that take plain values and return one.

use super::parameters::{Argument, Call, Kind, Output};
use crate::component::qualified;
use crate::records::{CommandInfo, point};
use crate::ui::Ui;
use crate::{Data, Field, Result, Value, title_case};

/// `#[command("id", ...)]` declares an action that menus, shortcuts, the palette, Lua and other plugins can run.
///
/// The parameters that the function takes by value are the command's arguments. It may return any [`Data`](trait@Data).
/// All its edits are one undo step. The palette lists the command, unless it needs arguments or is `hidden`.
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
        /// The command's id. The default is `plugin.function`.
        named(id: &str) => |this| this.id = id.into();
        /// The command's name in menus and the history. The default comes from the function's name.
        title(title: &str) => |this| if !this.info.title.is_empty() { this.info.title = title.into() };
        /// Makes the command available only to scripts and plugins. It has no title, and the palette leaves it out.
        hidden() => |this| this.info.title.clear();
        /// Its icon, from [`icons`](crate::icons).
        icon(icon: &str) => |this| this.info.icon = icon.into();
        /// The menu that holds it, such as `"Edit"` or `"Create/Light"`.
        menu(path: &str) => |this| this.info.menu = path.into();
        /// Its position in the menu. The default is 500. Items are grouped by hundreds, with a separator line between
        /// groups.
        order(order: i32) => |this| this.info.order = order;
        /// Its shortcut, such as `"Ctrl+Shift+D"` or `"F2"`. Users can rebind it.
        shortcut(keys: &str) => |this| this.info.shortcut = keys.into();
        /// The shortcut works only while the panel of this title is hovered or focused.
        panel(title: &str) => |this| this.info.panel = title.into();
        /// Makes each of the command's edits a separate undo step. An error then rolls none of them back.
        own_steps() => |this| this.info.own_steps = true;
        /// Makes the command a function in every Lua script, including game scripts. The id `door.open` becomes
        /// `door.open(...)`. Game scripts may come from a stranger, so the command must not give them access to files
        /// or processes.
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

/// `#[service("name/1")]` declares a function that other plugins can call with [`Editor::call`].
///
/// It takes and returns values as a [`Command`] does. It may also take `&mut Ui`, to draw at its caller's current
/// position. The number in its name is the version of its signature.
///
/// [`Editor::call`]: crate::Editor::call
pub struct Service(String);

impl Service {
    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self(qualified(function))
    }

    options! {
        /// The service's name and version, such as `"poses.world/1"`.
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
