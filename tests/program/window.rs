//! The real window, on an X server of the test's own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::*;

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Desktop {
    _server: Process,
    display: String,
    folder: Folder,
}

/// Waits for something to be so. The limit only ends a test that would hang.
#[track_caller]
fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(50));
    }
}

impl Desktop {
    fn new() -> Self {
        let folder = Folder::new();
        let mut server = Command::new("Xvfb");
        server
            .args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1280x800x24", "-fbdir"])
            .arg(folder.path(""));
        let mut server =
            server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is needed: run scripts/test");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { _server: Process(server), display: format!(":{number}"), folder }
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = self.folder.command(arguments);
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    fn open(&self, arguments: &str) -> Process {
        let mut program = Process(self.command(arguments).spawn().unwrap());
        eventually(|| {
            assert_eq!(program.0.try_wait().unwrap(), None, "it ended before its window had a title");
            self.title().contains("step").then_some(())
        });
        self.xdotool("search --name ^Jostle windowfocus --sync");
        // With the panel hidden, all that is warm in colour is a body.
        self.xdotool("key h");
        program
    }

    fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool is needed: run scripts/test").stdout).unwrap()
    }

    fn title(&self) -> String {
        self.xdotool("search --name ^Jostle getwindowname")
    }

    #[track_caller]
    fn title_with(&self, words: &str) -> String {
        eventually(|| Some(self.title()).filter(|title| title.contains(words)))
    }

    /// The screen, from the end of the file that the server draws into.
    fn screen(&self) -> Vec<[u8; 3]> {
        let bytes = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        bytes[bytes.len() - 4 * 1280 * 800..].chunks(4).map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect()
    }

    /// Where the warm-coloured bodies are on the screen, in pixels.
    #[track_caller]
    fn middle_of_bodies(&self) -> [usize; 2] {
        eventually(|| {
            let places: Vec<_> =
                (0..).zip(self.screen()).filter(|(_, pixel)| is_warm(pixel)).map(|(index, _)| index).collect();
            let mean = |part: fn(&usize) -> usize| places.iter().map(part).sum::<usize>() / places.len();
            (places.len() > 500).then(|| [mean(|index| index % 1280), mean(|index| index / 1280)])
        })
    }
}

#[test]
fn demo_closes_after_its_frames() {
    let desktop = Desktop::new();
    for arguments in ["--frames 3", "view cradle --backend cpu --frames 3"] {
        failed(&desktop.command(arguments).output().unwrap(), 0, &[]);
    }
}

#[test]
fn boxes_fall_and_the_keys_pause_step_and_reset() {
    let desktop = Desktop::new();
    let mut program = desktop.open("view box-tumble --bodies 150 --paused");
    desktop.title_with("step 0, paused");
    // The panel may still be there, and the first look may catch a frame half drawn.
    eventually(|| (desktop.screen()[1280 * 68 + 225][1] >= 110).then_some(()));
    let start = eventually(|| Some(desktop.middle_of_bodies()).filter(|&seen| seen == desktop.middle_of_bodies()));
    desktop.xdotool("key n n");
    desktop.title_with("step 2, paused");
    desktop.xdotool("key space");
    eventually(|| (desktop.middle_of_bodies()[1] > start[1] + 40).then_some(()));
    desktop.xdotool("key space r");
    desktop.title_with("step 0, paused");
    eventually(|| (desktop.middle_of_bodies() == start).then_some(()));
    desktop.xdotool("key Escape");
    assert!(eventually(|| program.0.try_wait().unwrap()).success());
}

#[test]
fn escape_closes_an_open_list_before_the_window() {
    let desktop = Desktop::new();
    let mut program = desktop.open("view cradle --paused");
    // The sky is bright, the panel is dim, and the list is darker still.
    let shows = |greens: std::ops::Range<u8>| {
        eventually(|| greens.contains(&desktop.screen()[1280 * 68 + 225][1]).then_some(()))
    };
    shows(110..255);
    desktop.xdotool("key h");
    shows(45..110);
    desktop.xdotool("mousemove 120 28 click 1");
    shows(0..45);
    desktop.xdotool("key Escape");
    shows(45..110);
    assert_eq!(program.0.try_wait().unwrap(), None);
    desktop.xdotool("key Escape");
    assert!(eventually(|| program.0.try_wait().unwrap()).success());
}

#[test]
fn mouse_drags_a_body_and_the_window_follows_its_file_scene_and_size() {
    let desktop = Desktop::new();
    let scene = format!(
        "camera = {{ eye = [0, 3, 9], target = [0, 1, 0] }}\n[[bodies]]\nshape = 'box'\nhalf_extents = [1, 1, 1]\nposition = [0, 1, 0]\n{}",
        CRATE_ON_FLOOR.split("\n\n").next().unwrap()
    );
    desktop.folder.write("crate.toml", &scene);
    let _program = desktop.open("view crate.toml");
    let [x, y] = desktop.middle_of_bodies();
    desktop.xdotool(&format!("mousemove {x} {y} mousedown 1"));
    desktop.title_with("holding body 0");
    desktop.xdotool(&format!("mousemove {} {}", x + 300, y - 100));
    eventually(|| Some(desktop.middle_of_bodies()).filter(|&[new_x, new_y]| new_x > x + 250 && new_y < y - 50));
    desktop.xdotool("mouseup 1 key t");
    desktop.title_with("3 bodies");
    desktop.xdotool("key space p");
    desktop.title_with("paused");
    eventually(|| desktop.folder.path("jostle-1.png").exists().then_some(()));
    assert_eq!(desktop.folder.picture("jostle-1.png").0, 1200);

    desktop.folder.write("crate.toml", scene.replace("position", "place"));
    assert!(desktop.title_with("unknown key `place`").contains("3 bodies"));
    desktop.folder.write(
        "crate.toml",
        format!(
            "{scene}\n[[bodies]]\nshape = 'sphere'\nradius = 0.1\ngrid = {{ count = [3, 1, 1], spacing = [3, 3, 3] }}"
        ),
    );
    desktop.title_with("5 bodies, step 0, paused\n");

    desktop.xdotool("search --name ^Jostle windowsize --sync 600 400");
    eventually(|| Some(desktop.middle_of_bodies()).filter(|&[x, y]| x.abs_diff(300) < 20 && y.abs_diff(200) < 30));
    desktop.xdotool("search --name ^Jostle windowunmap --sync windowmap --sync windowfocus --sync");
    desktop.xdotool("key Right");
    desktop.title_with(jostle::scene::BuiltIn::all()[0].name());
}
