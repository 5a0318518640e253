//! Awkward shapes in a window, each beside a tenth of itself.

use crate::lab::{Lab, median, time};
use crate::report::{self, Target, seconds};
use crate::screen::Screen;
use egui::Event;
use mortise_value::{AssetRef, Data, Entity, Result, encode};
use std::path::PathBuf;

type Times = Vec<(&'static str, f64)>;

fn searching(screen: &Screen, times: &mut Times) -> Result<()> {
    screen.window.click("Search entities")?;
    let letters = "cube 1234".chars().map(|letter| screen.input(Event::Text(letter.into())));
    let letters = letters.collect::<Result<Vec<_>>>()?;
    times.push(("1,000,000: a search's first letter", letters[0]));
    times.push(("1,000,000: each further letter", median(letters[1..].iter().copied().map(Ok))?));
    screen.window.type_into("Search entities", "")
}

fn selecting(screen: &Screen, all: &[Entity], times: &mut Times) -> Result<()> {
    let selecting = screen.longest_frame(|| screen.select(&all[..all.len() / 10]))?.1;
    times.push(("100,000 in the Inspector: selecting them", selecting));
    times.push(("100,000 in the Inspector: a frame", screen.usual_frame()?));
    screen.window.settle()?;
    let reset = screen.window.find("Reset Rotation Y")?.center();
    screen.button(reset, true)?;
    times.push(("100,000 in the Inspector: editing a field", screen.button(reset, false)? + screen.frame()?));
    screen.shown(|| screen.select(&[])).map(drop)
}

fn siblings(screen: &Screen, all: &[Entity], times: &mut Times) -> Result<()> {
    let editor = &screen.editor;
    let place = |entity, before| editor.transactions.place(editor.scenes.active(), entity, all[0], before, false);
    editor.transactions.run("Gather", || all[1..].iter().try_for_each(|entity| place(*entity, Entity::NONE)))?;
    screen.window.settle()?;
    let reorder = |step: usize| screen.shown(|| place(all[all.len() / 2 + step], all[3]));
    times.push(("1,000,000 siblings: moving one", median((0..15).map(reorder))?));
    Ok(())
}

/// Makes the folder `many`, with this many files in it.
fn write_materials(lab: &Lab, count: usize) -> Result<PathBuf> {
    let folder = lab.path("many");
    std::fs::create_dir(&folder)?;
    (0..count).try_for_each(|file| std::fs::write(folder.join(format!("{file}.material.ron")), "(format: 1)"))?;
    Ok(folder)
}

fn listing(lab: &Lab, screen: &Screen, tenths: usize, times: &mut Times) -> Result<()> {
    let (editor, folder) = (&screen.editor, write_materials(lab, tenths * 1000)?);
    times.push(("10,000 files: finding them", screen.shown(|| screen.run("assets.refresh", ()))?));
    screen.window.click("many folder")?;
    (0..100).try_for_each(|_| screen.frame().map(drop))?;
    times.push(("10,000 files: a frame of the Project panel", screen.usual_frame()?));
    std::fs::remove_dir_all(folder)?;
    screen.run("assets.refresh", ())?;

    let cube = screen.entity("Cube 1")?;
    let rename =
        |step: usize| editor.transactions.edit(editor.scenes.active(), |scene| scene.rename(cube, &step.to_string()));
    (0..tenths * 10_000).try_for_each(rename)?;
    screen.run("window.show_panel", ("shell.history".to_owned(),))?;
    times.push(("100,000 steps: a frame of the History", screen.usual_frame()?));
    Ok(())
}

fn measure(lab: &Lab, tenths: usize) -> Result<Times> {
    let (screen, mut times) = (Screen::new(lab)?, Times::new());
    screen.open(lab, tenths * 100_000)?;
    let all = screen.all()?;
    searching(&screen, &mut times)?;
    selecting(&screen, &all, &mut times)?;
    siblings(&screen, &all, &mut times)?;
    screen.open(lab, 1000)?;
    listing(lab, &screen, tenths, &mut times).map(|()| times)
}

const LONGEST_FRAME: Target = Target { must: 25.0, aim: 7.0 };

/// Opens a million entities, and selects them all.
pub fn select_all(lab: &Lab) -> Result<()> {
    let (file, mut runs) = (lab.scene(1_000_000)?, Vec::new());
    let screen = loop {
        let screen = Screen::new(lab)?;
        let reading = time(|| screen.editor.tabs.open_instead(file.as_ref()))?;
        let frames = screen.frames_until_idle()?;
        let longest = frames.iter().copied().fold(0.0, f64::max);
        runs.push([longest, screen.usual_frame()?, reading + frames.iter().sum::<f64>()]);
        if runs.len() == 3 {
            break screen;
        }
    };
    let [longest, ordinary, opening] = [0, 1, 2].map(|figure| median(runs.iter().map(|run| Ok(run[figure]))));
    let ordinary = Some(("an ordinary frame", ordinary?));
    report::timed("The longest frame while opening 1,000,000", longest?, ordinary, LONGEST_FRAME);
    let opening = Some(("opening them", opening?));
    let (longest, selecting) = screen.longest_frame(|| screen.run("hierarchy.select_all", ()))?;
    report::timed("Select all of 1,000,000", selecting, opening, Target { must: 0.2, aim: 0.05 });
    report::alone("The longest frame of that", &seconds(longest));
    report::alone("A frame with all of those selected", &seconds(screen.usual_frame()?));
    report::alone("Deselect them", &seconds(screen.shown(|| screen.select(&[]))?));
    Ok(())
}

/// The longest frame from dropping a large file on the window until it is drawn.
pub fn importing(lab: &Lab) -> Result<()> {
    let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 16, 0, 16, 32, 8];
    let image = header.into_iter().chain((0..4096 * 4096u32).flat_map(u32::to_le_bytes)).collect();
    let model = crate::files::terrain(crate::files::STANDARD_SIDE)?.into_bytes();
    for (figure, file, bytes, other_files) in [
        ("the standard model", "assets/terrain.obj", &model, 0),
        ("an image of 4096 × 4096", "assets/large.tga", &image, 0),
        ("the model from outside a project of 10,000 files", "../terrain.obj", &model, 10_000),
    ] {
        let others = write_materials(lab, other_files)?;
        std::fs::write(lab.path(file), bytes)?;
        let screen = Screen::new(lab)?;
        screen.open(lab, 1000)?;
        let ordinary = Some(("an ordinary frame", screen.usual_frame()?));
        let request = encode(&(AssetRef::new(file), None::<Entity>).to_value());
        let mut longest = screen.shown(|| match file.starts_with("..") {
            true => screen.run("assets.import_later", (lab.path(file).to_string_lossy().into_owned(),)).map(drop),
            false => screen.editor.call_encoded("service", "assets.place/1", &request).map(drop),
        })?;
        for _ in 0..300 {
            std::thread::sleep(std::time::Duration::from_millis(10));
            longest = longest.max(screen.frame()?);
        }
        screen.entity(file.rsplit(['/', '.']).nth(1).unwrap_or(file))?;
        report::timed(&format!("The longest frame while importing {figure}"), longest, ordinary, LONGEST_FRAME);
        std::fs::remove_file(lab.path("assets").join(file.rsplit('/').next().unwrap_or(file)))?;
        std::fs::remove_dir_all(others)?;
    }
    Ok(())
}

pub fn awkward_shapes(lab: &Lab) -> Result<()> {
    for ((name, tenth), (_, whole)) in measure(lab, 1)?.into_iter().zip(measure(lab, 10)?) {
        report::alone(name, &format!("{} ({} for a tenth)", seconds(whole), seconds(tenth)));
    }
    Ok(())
}
