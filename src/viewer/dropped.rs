//! Files that are dropped on the viewer.

use std::path::{Path, PathBuf};

use super::Source;
use super::file_kinds::{Kind, named_by};
use crate::scene::format::files::{Files, MOST_BYTES, have_one_name};
use crate::scene::{Reader, SceneError};

fn refusal(cause: String) -> SceneError {
    SceneError { file: None, line: None, key: None, cause }
}

pub fn listed(paths: &[PathBuf]) -> String {
    const MOST: usize = 12;
    let names: Vec<_> = paths.iter().take(MOST).map(|path| path.display().to_string()).collect();
    let rest = paths.len().saturating_sub(MOST);
    names.join(", ") + &if rest > 0 { format!(" and {rest} more") } else { String::new() }
}

/// The one to play.
fn choose(files: &Files, paths: &[PathBuf]) -> Result<(Kind, PathBuf), SceneError> {
    let mut playable: Vec<_> = paths.iter().filter_map(|path| Some((Kind::of(files, path)?, path.clone()))).collect();
    // Of a robot and the file that includes it and gives it a floor, the second is meant.
    let robots = playable.iter().filter(|own| own.0 == Kind::Robot && playable.len() > 1);
    let included: Vec<_> = robots.flat_map(|own| named_by(files, &own.1)).collect();
    let is_included = |own: &(Kind, PathBuf)| included.iter().any(|named| have_one_name(named, &own.1));
    if !playable.iter().all(is_included) {
        playable.retain(|own| !is_included(own));
    }
    playable.sort();
    match &playable[..] {
        [(kind, one), (next, other), ..] if kind == next => Err(refusal(format!(
            "Both {} and {} could be played. Now drop the one to play, alone.",
            one.display(),
            other.display()
        ))),
        [first, ..] => Ok(first.clone()),
        [] if paths.is_empty() => Err(refusal("There is no file in that.".into())),
        [] => Err(refusal(format!(
            "There is no scene (.toml, .json), robot (.urdf, .xml), model (.glb, .gltf, .stl, .obj) or saved world in {}.",
            listed(paths)
        ))),
    }
}

/// Files and folders on the disk, where a scene finds its other files by itself.
#[cfg(not(target_arch = "wasm32"))]
pub fn source_among(dropped: &[PathBuf]) -> Result<Source, SceneError> {
    let inside = |path: &PathBuf| match path.read_dir() {
        Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
        Err(_) => vec![path.clone()],
    };
    let is_shown = |path: &PathBuf| !path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b".");
    let paths: Vec<_> = dropped.iter().flat_map(inside).filter(|path| path.is_file() && is_shown(path)).collect();
    choose(&Files::default(), &paths).map(|(_, path)| Source::File(path))
}

/// What a page has been given. It sees no disk, so a file that is missing or mended can follow its scene.
#[derive(Debug, Default)]
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, reason = "only its tests use it there"))]
pub struct Tray {
    /// What was last to be played, and the files that go with it.
    played: Option<(PathBuf, Files)>,
    /// Those that no scene has come for yet.
    loose: Files,
}

#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, reason = "only its tests use it there"))]
impl Tray {
    /// Gives what to play, and for a scene or a model that has just come, the files of earlier drops that it will use.
    pub fn take(&mut self, new: Files) -> Result<(Source, Vec<PathBuf>), SceneError> {
        let paths: Vec<_> = new.paths().map(Path::to_owned).collect();
        let named: Vec<_> = self.played.iter().flat_map(|(path, files)| named_by(files, path)).collect();
        // A robot's file may be a part of the last scene.
        let is_part = |path: &Path| named.iter().any(|named| have_one_name(named, path));
        let has_scene = paths.iter().any(|path| !is_part(path) && Kind::of(&new, path).is_some_and(Kind::is_scene));
        let is_wanted = named.iter().any(|named| new.has(named));
        if let Some((path, files)) = self.played.as_ref().filter(|_| !has_scene && is_wanted) {
            let source = self.play(path.clone(), files.clone().with_newer(&new))?;
            self.loose.forget_namesakes(&new);
            return Ok((source, Vec::new()));
        }
        let loose = if self.loose.bytes() + new.bytes() > MOST_BYTES { Files::default() } else { self.loose.clone() };
        self.loose = loose.clone().with_newer(&new);
        let (kind, path) = choose(&new, &paths)?;
        let (path, files) = self.gather(path, &new, &loose);
        let earlier = named_by(&files, &path).into_iter().filter(|named| files.has(named) && !new.has(named)).collect();
        // A model may be the mesh of a scene that is still to come.
        if kind != Kind::Model {
            self.loose = Files::default();
        }
        self.play(path, files).map(|source| (source, earlier))
    }

    /// A folder is whole. A bare file keeps the company of an earlier one of its name, as it is an edit of that.
    fn gather(&self, path: PathBuf, new: &Files, loose: &Files) -> (PathBuf, Files) {
        if path.components().count() > 1 {
            return (path, new.clone());
        }
        let namesake = |files: &Files| files.paths().find(|other| have_one_name(other, &path)).map(Path::to_owned);
        let played = self.played.as_ref().map(|played| &played.1).filter(|files| namesake(files).is_some());
        let earlier = played.cloned().unwrap_or_default().with_newer(loose);
        // At its earlier place, it finds its files by their whole paths.
        (namesake(&earlier).unwrap_or(path), earlier.with_newer(new))
    }

    fn play(&mut self, path: PathBuf, files: Files) -> Result<Source, SceneError> {
        let named = named_by(&files, &path);
        let mut found: Vec<_> = named.iter().filter_map(|named| Some((files.found_for(named)?, named))).collect();
        found.sort();
        let are_confused = |pair: &&[(&Path, &PathBuf)]| pair[0].0 == pair[1].0 && !are_alike(pair[0].1, pair[1].1);
        if let Some([(given, one), (_, other)]) = found.windows(2).find(are_confused) {
            let [given, one, other] = [given, one.as_path(), other].map(Path::display);
            return Err(refusal(format!("{given} could be either {one} or {other}. Drop the scene's folder.")));
        }
        Ok(source_of(self.played.insert((path, files))))
    }

    /// What was last to be played.
    pub fn last(&self) -> Option<Source> {
        self.played.as_ref().map(source_of)
    }
}

/// Whether they differ only in case, or by a `.`.
fn are_alike(one: &Path, other: &Path) -> bool {
    let parts =
        |path: &Path| path.iter().filter(|part| *part != ".").map(|part| part.to_ascii_lowercase()).collect::<Vec<_>>();
    parts(one) == parts(other)
}

fn source_of((path, files): &(PathBuf, Files)) -> Source {
    let mut reader = Reader::default();
    reader.files = files.clone();
    Source::Read(path.clone(), reader.into())
}

#[cfg(test)]
mod tests {
    use super::super::gauge::Gauge;
    use super::super::origin::Origin;
    use super::*;

    fn scene(tables: &[&str]) -> String {
        tables.iter().map(|table| format!("[[bodies]]\nshape = 'sphere'\nradius = 1\ntable = '{table}'\n")).collect()
    }

    /// Each body's x, and the earlier files that were used; or the refusal.
    fn play(tray: &mut Tray, files: &[(&str, &str)]) -> String {
        let in_memory = files.iter().map(|(path, text)| (path.into(), text.as_bytes().into())).collect();
        let outcome = tray.take(Files { in_memory, ..Files::default() }).and_then(|(source, earlier)| {
            let Origin::Scene(scene) = source.load(Gauge::default(), 100)? else { panic!() };
            Ok(format!(
                "{:?}{}",
                scene.bodies.iter().map(|body| body.position()[0]).collect::<Vec<_>>(),
                listed(&earlier)
            ))
        });
        outcome.unwrap_or_else(|error| error.to_string())
    }

    #[test]
    fn newest_file_wins_and_no_scene_gets_anothers() {
        let (tray, text) = (&mut Tray::default(), scene(&["in/t.csv"]));
        assert_eq!(play(tray, &[("A/a.toml", &text), ("A/in/t.csv", "x\n1"), ("A/old/t.csv", "x\n9")]), "[1.0]");
        assert_eq!(play(tray, &[("a.toml", &text)]), "[1.0]A/in/t.csv");
        assert_eq!(play(tray, &[("T.csv", "x\n2")]), "[2.0]");
        for other in [("a.png", "?"), ("report.json", r#"{ "bodies": 3, "runs": [] }"#)] {
            assert!(play(tray, &[other]).starts_with("There is no scene"));
        }
        assert_eq!(play(tray, &[("t.csv", "x\n3")]), "[3.0]");
        assert!(play(tray, &[("b.toml", &text)]).contains("t.csv: is not among the files"));
        assert_eq!(play(tray, &[("t.csv", "x\n4")]), "[4.0]");
    }

    #[test]
    fn files_may_come_first_and_all_that_are_missing_are_named() {
        let (tray, text) = (&mut Tray::default(), scene(&["a.csv", "b.csv", "c.csv"]));
        play(tray, &[("a.csv", "x\n1")]);
        assert!(play(tray, &[("s.toml", &text)]).ends_with("2 files are missing: b.csv, c.csv"));
        assert_eq!(play(tray, &[("b.csv", "x\n2"), ("c.csv", "x\n3")]), "[1.0, 2.0, 3.0]");
    }

    #[test]
    fn robots_play_with_the_files_that_include_them_and_those_that_follow() {
        let robot = |x: u8| {
            format!("<mujoco><worldbody><body pos='{x} 0 0'><freejoint/><geom size='1'/></body></worldbody></mujoco>")
        };
        let (tray, stage) = (&mut Tray::default(), "<mujoco><include file='ball.xml'/></mujoco>");
        let folder = [("R/ball.xml", &*robot(1)), ("R/stage.xml", stage), ("R/package.xml", "<package/>")];
        assert_eq!(play(tray, &folder), "[1.0]");
        assert_eq!(tray.last().unwrap().name(), "stage.xml");
        assert!(
            play(tray, &[("s.toml", "settings.up = 'z'\nrobots = [{ file = 'b.xml' }]")])
                .contains("b.xml: is not among the files")
        );
        assert_eq!(play(tray, &[("b.xml", &robot(2))]), "[2.0]");
        assert_eq!(tray.last().unwrap().name(), "s.toml");

        let mesh = |name: &str| {
            format!("<collision><geometry><mesh filename='package://p/{name}.obj'/></geometry></collision>")
        };
        let urdf = format!("<robot><link name='a'>{}{}</link></robot>", mesh("one"), mesh("two"));
        assert!(play(tray, &[("a.urdf", &urdf)]).ends_with("2 files are missing: p/one.obj, p/two.obj"));
        let corner = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n";
        assert_eq!(play(tray, &[("one.obj", corner), ("two.obj", corner)]), "[0.0]");
    }

    #[test]
    fn what_could_be_either_is_refused() {
        let (tray, text) = (&mut Tray::default(), scene(&["a/t.csv", "b/t.csv"]));
        let folder = [("F/one.toml", &*text), ("F/two.toml", &text), ("F/a/t.csv", "x\n1"), ("F/b/t.csv", "x\n2")];
        assert!(play(tray, &folder).starts_with("Both F/one.toml and F/two.toml"));
        assert!(play(tray, &[("two.toml", &text)]).starts_with("[1.0, 2.0]"));
        assert!(play(tray, &[("t.csv", "x\n3")]).starts_with("t.csv could be either F/a/t.csv or F/b/t.csv"));
    }

    #[test]
    fn too_many_bodies_are_refused_before_they_are_made() {
        let grid =
            "bodies = [{ shape = 'sphere', radius = 1, grid = { count = [200, 200, 200], spacing = [3, 3, 3] } }]";
        assert!(
            play(&mut Tray::default(), &[("a.toml", grid)]).ends_with("8000000 bodies in all, and the limit is 100")
        );
        let table = format!("x\n{}", "1\n".repeat(5000));
        let refusal = play(&mut Tray::default(), &[("a.toml", &scene(&["t.csv"])), ("t.csv", &table)]);
        assert!(refusal.contains("line 102") && refusal.contains("limit of 100"), "{refusal}");
    }

    #[test]
    fn folder_on_the_disk_gives_its_scene() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes/chute");
        let name = |path: PathBuf| source_among(&[path]).map(|source| source.name());
        assert_eq!(name(folder.clone()).unwrap(), "chute.toml");
        assert_eq!(name(folder.join("chute.stl")).unwrap(), "chute.stl");
        assert!(name(folder.join("rock.csv")).unwrap_err().cause.starts_with("There is no scene"));
    }
}
