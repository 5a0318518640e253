//! Declares commands and services. Both are functions that take plain values and return one.

use crate::builder_methods;
use crate::framework::runtime::call::{Argument, Call, Description, Kind, Output};
use crate::framework::runtime::names::{qualified, title_case};
use crate::framework::ui::Draws;
use mortise_value::interface::{Function, Shape, Signature};
use mortise_value::records::{CommandInfo, point};
use mortise_value::{Data, Field, Result};

/// `#[command("id", ...)]` declares an action that menus, shortcuts, the palette, Lua and other plugins can run.
///
/// The parameters that the function takes by value are the command's arguments. It may return any [`Data`](trait@Data).
/// All its edits are one undo step. The palette lists the command, unless it needs arguments or is `hidden`.
///
/// In place of the id you can name a declaration from [`commands!`](crate::commands). The compiler then checks that the
/// function has its signature.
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

    #[doc(hidden)]
    #[must_use]
    pub fn provides<A, R>(self, command: &Function<A, R>) -> Self {
        self.named(command)
    }

    builder_methods! {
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
        /// The shortcut works only while the panel of this title is hovered or focused. While it is focused, the
        /// command also stands in for an item of the Edit menu that has the same shortcut.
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
    fn describe(&self) -> Result<Description> {
        Ok(Description::new(point::COMMAND, &self.id, &self.info))
    }
}

/// `#[service(NAME)]` provides a service that [`services!`](crate::services) declares, so that other plugins can call
/// it. The compiler checks that the function has the declared signature.
///
/// The function takes and returns values as a [`Command`] does. It may also take `&mut Ui`, to draw at its caller's
/// current position.
///
/// A service that has no declaration is named by a string, as in `#[service("name/1")]`, and is called with
/// [`Editor::call`](crate::Editor::call). If any plugin declares that name with another signature, the editor refuses
/// to load the provider.
pub struct Service {
    name: String,
    arguments: Vec<Shape>,
    result: Shape,
}

impl Service {
    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self { name: qualified(function), arguments: Vec::new(), result: <()>::shape() }
    }

    #[doc(hidden)]
    #[must_use]
    pub fn provides<A, R>(self, service: &Function<A, R>) -> Self {
        self.named(service)
    }

    builder_methods! {
        /// The service's name and version, such as `"poses.world/1"`.
        named(name: &str) => |this| this.name = name.into();
    }
}

impl Kind for Service {
    fn describe(&self) -> Result<Description> {
        let (arguments, result) = (Shape::holding("", self.arguments.clone()), self.result.clone());
        let mut description = Description::new(point::SERVICE, &self.name, &());
        description.signature = Signature { arguments, result, ..Signature::of_service::<(), ()>(&self.name) };
        Ok(description)
    }
}

impl Draws for Service {}

pub(super) fn argument<T: Data>(call: &mut Call, position: usize, name: &str) -> Result<T> {
    call.argument(position).map_err(|error| error.within(format_args!("argument {} ({name})", position + 1)))
}

pub(super) fn deliver(result: &impl Data, call: &mut Call) -> Result<()> {
    call.reply = Some(result.to_value());
    Ok(())
}

impl<T: Data> Argument<Command> for T {
    fn describe(command: &mut Command, name: &str) {
        command.info.parameters.push(Field { name: name.into(), ty: T::ty(), ..Field::default() });
    }
    fn fetch(call: &mut Call, position: usize, name: &str) -> Result<Self> {
        argument(call, position, name)
    }
}

impl<T: Data> Output<Command> for T {
    fn deliver(self, call: &mut Call) -> Result<()> {
        deliver(&self, call)
    }
}

impl<T: Data> Argument<Service> for T {
    fn describe(service: &mut Service, _: &str) {
        service.arguments.push(T::shape());
    }
    fn fetch(call: &mut Call, position: usize, name: &str) -> Result<Self> {
        argument(call, position, name)
    }
}

impl<T: Data> Output<Service> for T {
    fn describe(service: &mut Service) {
        service.result = T::shape();
    }
    fn deliver(self, call: &mut Call) -> Result<()> {
        deliver(&self, call)
    }
}
