//! One line's node in the graph: where its parts are, and its widgets.

use crate::graph::{Graph, WIRE};
use crate::tree::{Condition, Line, Reply};
use mortise_sdk::prelude::*;
use mortise_sdk::ui::{Buttons, Flow};

const WIDTH: f32 = 240.0;
const ROW: f32 = 26.0;
const MARGIN: f32 = 8.0;

/// Where wires arrive, from the node's top left corner.
pub const INLET: Vec2 = vec2(0.0, ROW / 2.0);

/// What the user has asked for that concerns the whole dialogue.
pub enum Action {
    Start,
    Delete,
}

/// The text's field grows with its text.
fn text_height(ui: &Ui, line: &Line) -> f32 {
    let measure = |text: &str| ui.measure_text(Text::new(text).wrap(), WIDTH - 2.0 * MARGIN - 12.0).y;
    measure(&line.text).max(measure("\n\n")) + MARGIN
}

/// The row of the reply at an index. The row after the last reply has the button that adds one.
fn reply_row(ui: &Ui, line: &Line, index: usize) -> Rect {
    let top = (2 + index) as f32 * ROW + MARGIN + text_height(ui, line);
    Rect::new(line.position + vec2(MARGIN, top), vec2(WIDTH - 2.0 * MARGIN, ROW))
}

pub fn rect(ui: &Ui, line: &Line) -> Rect {
    Rect::between(line.position, reply_row(ui, line, line.replies.len()).max + vec2(MARGIN, MARGIN / 2.0))
}

/// Where a reply's wire starts.
pub fn socket(ui: &Ui, line: &Line, index: usize) -> Vec2 {
    vec2(line.position.x + WIDTH, reply_row(ui, line, index).center().y)
}

pub fn show(ui: &mut Ui, graph: &mut Graph, line: &mut Line, is_start: bool) -> Option<Action> {
    let (whole, name) = (rect(ui, line), format!("Line {}", line.id));
    let outline = Stroke::new(1.5, if graph.selected == Some(line.id) { Role::Outline } else { Role::Border });
    let header = Rect::new(whole.min, vec2(WIDTH, ROW));
    ui.paint_rect(whole, 6.0, Role::Panel, Stroke::NONE);
    ui.paint_rect(header, 6.0, if is_start { Role::Selection } else { Role::Header }, Stroke::NONE);
    ui.paint_rect(whole, 6.0, Color::TRANSPARENT, outline);
    ui.paint_cell(
        header.shrink(vec2(12.0, 0.0)),
        Text::new(if is_start { format!("{name} (start)") } else { name.clone() }).bold(),
    );
    ui.paint_circle(line.position + INLET, 4.0, Role::Accent, Stroke::NONE);

    // The node's body takes the clicks that miss its fields, so that they do not reach what lies under it.
    let body = ui.interact("", "body", whole, Sense::CLICK | Sense::DRAG);
    let handle = ui.interact(&name, "header", header, Sense::CLICK | Sense::DRAG);
    let fields = Rect::between(whole.min + vec2(MARGIN, ROW + MARGIN / 2.0), whole.max - MARGIN);
    ui.place(fields, Flow::DOWN, |ui| {
        ui.text_edit(TextEdit::new(format!("{name} speaker")).hint("Speaker"), &mut line.speaker);
        ui.text_edit(TextEdit::new(format!("{name} text")).hint("What they say").multiline(), &mut line.text);
    });
    replies(ui, line, &name);
    [body, handle].into_iter().filter_map(|part| follow_pointer(ui, graph, line, part)).last()
}

fn follow_pointer(ui: &mut Ui, graph: &mut Graph, line: &mut Line, part: Response) -> Option<Action> {
    let input = ui.input();
    if part.hovered() {
        ui.set_cursor("grab");
    }
    if part.held() && input.pressed.has(Buttons::PRIMARY) {
        (graph.selected, graph.grip) = (Some(line.id), input.press_origin - line.position);
    }
    if part.dragged() && input.down.has(Buttons::PRIMARY) {
        line.position = (input.pointer - graph.grip).round();
    }
    part.context_menu(|ui| {
        let start = ui.menu_item(icons::PLAY_ARROW, "Start Here").then_some(Action::Start);
        start.or(ui.menu_item(icons::DELETE, "Delete Line").then_some(Action::Delete))
    })?
}

fn replies(ui: &mut Ui, line: &mut Line, name: &str) {
    let mut removed = None;
    for index in 0..line.replies.len() {
        let (row, socket, name) =
            (reply_row(ui, line, index), socket(ui, line, index), format!("{name} reply {}", index + 1));
        let (id, reply) = (line.id, &mut line.replies[index]);
        ui.scope(index, |ui| {
            if ui.place(row, Flow::LEFT, |ui| reply_fields(ui, reply, &name)) {
                removed = Some(index);
            }
            let area = Rect::centered(socket, Vec2::splat(16.0));
            let plug = ui.interact(&format!("{name} socket"), "socket", area, Sense::CLICK | Sense::DRAG);
            let fill = if reply.to.is_some() { Role::Accent } else { Role::Field };
            ui.paint_circle(socket, if plug.hovered() { 7.0 } else { 5.0 }, fill, Stroke::new(1.5, Role::Accent));
            if plug.tooltip("Drag to a line. Right-click to end the conversation here.").drag_started() {
                ui.start_drag(WIRE, &(id, index), "");
            }
            reply.to.take_if(|_| plug.secondary_clicked());
        });
    }
    removed.map(|index| line.replies.remove(index));
    let add = Button::new(format!("{} Reply", icons::ADD)).label(&format!("Add a reply to {name}")).flat();
    if ui.place(reply_row(ui, line, line.replies.len()), Flow::RIGHT, |ui| ui.button(add)).clicked() {
        line.replies.push(Reply::default());
    }
}

/// Draws from right to left, and returns whether the user removes the reply.
fn reply_fields(ui: &mut Ui, reply: &mut Reply, name: &str) -> bool {
    ui.set_spacing(Vec2::splat(2.0));
    let is_removed = ui.button(Button::icon(icons::CLOSE, &format!("Remove {name}"))).clicked();
    let condition = Button::icon(icons::FILTER_LIST, &format!("{name} condition"));
    ui.button(condition.selected(reply.condition != Condition::Always)).popup(|ui| {
        ui.group(Flow::DOWN, 340.0, |ui| ui.default_fields(reply));
    });
    ui.text_edit(TextEdit::new(name).hint("Reply"), &mut reply.text);
    is_removed
}
