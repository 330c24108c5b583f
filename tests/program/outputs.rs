//! What `jostle run` writes, and going on from it.

use std::process::Command;

use crate::support::*;

fn conveyor() -> Folder {
    let folder = Folder::new();
    folder.write("belt.toml", format!("settings.time_step = 0.02\n{}", include_str!("../../scenes/conveyor.toml")));
    folder
}

#[cfg(unix)]
#[test]
fn real_readers_find_the_same_values_in_every_format() {
    let folder = conveyor();
    // The files of an earlier, longer run must not be left among the new ones.
    folder.run("run belt.toml --steps 900 --every 300 --backend cpu --out out.pvd");
    folder.write("out_steps/mine.txt", "kept");
    folder.run(
        "run belt.toml --steps 600 --every 150 --backend cpu --out out.csv --out out.npz --out out.vtu --out out.usda",
    );
    // At first this has no body that moves, and it never has scenery with triangles.
    folder.write(
        "rain.toml",
        "[[bodies]]\nshape = 'sphere'\nradius = 0.1\nemit = { rate = 60, half_extents = [9, 1, 9] }",
    );
    folder.run("run rain.toml --steps 60 --every 1 --backend cpu --out rain.pvd");
    assert!(folder.path("out_steps/mine.txt").exists() && !folder.path("out_steps/bodies_00000900.vtu").exists());
    run_python("read_back.py", &folder);
}

/// A script beside this file, with the real readers.
#[cfg(unix)]
pub fn run_python(script: &str, folder: &Folder) {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut python = Command::new(root.join("scripts/python"));
    python.arg(root.join("tests/program").join(script)).current_dir(folder.path(""));
    failed(&python.output().unwrap(), 0, &[]);
}

#[test]
fn resumed_run_ends_on_the_same_bits_and_counts() {
    let folder = conveyor();
    for backend in ["gpu", "cpu"] {
        let whole = folder.summary(&format!("run belt.toml --steps 520 --backend {backend} --out whole.csv"));
        folder.run(&format!("run belt.toml --steps 30 --backend {backend} --save early.jostle"));
        folder.run(&format!("run --resume early.jostle --steps 450 --backend {backend} --save late.jostle"));
        let rest = folder.summary(&format!("run --resume late.jostle --steps 40 --backend {backend} --out rest.csv"));
        assert!(whole["sinks"][0]["count"].as_u64().unwrap() > 0, "{whole}");
        ["state_hash", "steps", "emitted", "sinks"].iter().for_each(|key| assert_eq!(whole[key], rest[key], "{key}"));
        assert_eq!(folder.rows("whole.csv").pop(), folder.rows("rest.csv").pop());
    }
    folder.write("short.jostle", &std::fs::read(folder.path("late.jostle")).unwrap()[..100]);
    folder.fails("run --resume short.jostle --steps 1 --backend cpu", 2, &["short.jostle", "cut short"]);
}

/// The fixture is `scenes/conveyor.toml` at a time step of 0.02 s, after 30 steps: its belt has yet to start.
#[test]
fn version_1_of_a_saved_run_still_does_what_its_scene_asked() {
    let folder = Folder::new();
    folder.write("old.jostle", include_bytes!("../fixtures/run-version-1.jostle"));
    let summary = folder.summary("run --resume old.jostle --steps 570 --backend cpu");
    assert_eq!((&summary["emitted"], &summary["sinks"][0]["name"]), (&36.into(), &"end".into()));
    assert!(summary["sinks"][0]["count"].as_u64().unwrap() > 3, "{summary}");
}

#[test]
fn tutorial_works_as_written() {
    let (folder, page) = (Folder::new(), include_str!("../../docs/tutorial.md"));
    folder.write("hopper.toml", include_str!("../../scenes/hopper/hopper.toml"));
    folder.write("hopper.stl", include_str!("../../scenes/hopper/hopper.stl"));
    folder.write("grains.csv", include_str!("../../scenes/hopper/grains.csv"));
    let summary = folder.summary(
        page.lines()
            .find_map(|line| line.strip_prefix("jostle run"))
            .map(|rest| format!("run {rest}"))
            .unwrap()
            .as_str(),
    );
    let beverloo = 0.58 * 0.59 * 2500.0 * 9.81f64.sqrt() * (0.032f64 - 0.0075).powf(2.5);
    assert!((summary["sinks"][0]["steady_flow"].as_f64().unwrap() / beverloo - 1.0).abs() < 0.3, "{summary}");
    let header: Vec<_> = folder.read("log.csv").lines().next().unwrap().split(',').map(str::to_owned).collect();
    let (rows, column) = (folder.rows("log.csv"), |name: &str| header.iter().position(|own| own == name).unwrap());
    let resting = rows.iter().rfind(|row| row[1] < 0.5).unwrap();
    let weight = 9.81 * rows[rows.len() - 1][column("removed_kg[outlet]")];
    assert!(
        ((resting[column("load_y_N[hopper]")] + resting[column("load_y_N[gate]")]) / weight + 1.0).abs() < 0.01,
        "{resting:?}"
    );
    assert!(summary["sinks"][0]["count"] == 2500 && folder.path("film.pvd").exists());
}

#[test]
fn names_in_the_log_stay_text() {
    let folder = Folder::new();
    folder.write("a.toml", CRATE_ON_FLOOR.replace("Kiste", "=1+1,\\\""));
    folder.run("run a.toml --steps 60 --log log.csv --backend cpu");
    assert!(folder.read("log.csv").contains(",\"load_y_N[=1+1,\"\" für Äpfel]\","));
    folder.fails("run a.toml --steps 1 --log log.csv --out log.csv", 2, &["twice"]);
    folder.fails("run a.toml --steps 1 --out out.xyz", 2, &[".npz"]);
}

#[cfg(target_os = "linux")]
mod linux {
    use std::path::{Path, PathBuf};
    use std::process::{Child, Command, Stdio};

    use crate::support::*;

    #[test]
    fn full_disk_and_closed_pipe_spoil_no_earlier_file() {
        let folder = Folder::new();
        for name in ["out.csv", "out.npz", "out.pvd", "out.usda"] {
            folder.write(name, "earlier");
            // A limit on the size of files fails a write as a full disk does.
            let run = format!("run ball-pile --bodies 900 --steps 5 --every 1 --backend cpu --out {name}");
            let line = format!("trap '' XFSZ; ulimit -f 40; exec '{}' {run}", env!("CARGO_BIN_EXE_jostle"));
            failed(
                &Command::new("sh").args(["-c", &line]).current_dir(folder.path("")).output().unwrap(),
                1,
                &["cannot write", name],
            );
            assert_eq!(folder.read(name), "earlier");
        }
        assert_eq!(folder.path("").read_dir().unwrap().count(), 4);

        std::os::unix::fs::symlink("/proc/self/fd/1", folder.path("pipe.csv")).unwrap();
        let mut command = folder.command("run ball-pile --bodies 900 --steps 5 --every 1 --backend cpu --out pipe.csv");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        failed(&child.wait_with_output().unwrap(), 1, &["cannot write", "pipe"]);
    }

    #[test]
    fn full_disk_replaces_all_outputs_or_none() {
        let folder = Folder::new();
        let outputs = "--save world --out a.csv --log log.csv --out a.npz";
        folder.run(&format!("run cradle --steps 2 --every 1 --backend cpu {outputs}"));
        let earlier = contents(&folder);
        // Only the archive outgrows this, and only as it is put together at the end.
        let run = format!("run cradle --steps 7 --every 1 --backend cpu {outputs}");
        folder.run(&run.replace("--save world", "--save unused").replace("a.", "b.").replace("log.csv", "b-log.csv"));
        let size = |name: &str| folder.path(name).metadata().unwrap().len();
        let limit = size("b.csv").max(size("unused")).div_ceil(512);
        assert!(512 * limit < size("b.npz"));
        let with_trial = contents(&folder);
        let line = format!("trap '' XFSZ; ulimit -f {limit}; exec '{}' {run}", env!("CARGO_BIN_EXE_jostle"));
        failed(&Command::new("sh").args(["-c", &line]).current_dir(folder.path("")).output().unwrap(), 1, &["a.npz"]);
        let now = contents(&folder);
        assert!(earlier.iter().chain(&with_trial).all(|file| now.contains(file)) && now.len() == with_trial.len() + 3);
        assert_eq!(
            [folder.read("a.partial.csv"), folder.read("log.partial.csv")],
            [folder.read("b.csv"), folder.read("b-log.csv")]
        );
        assert_eq!(folder.summary("run --resume world.partial --steps 0 --backend cpu")["steps"], 7);
    }

    /// Every file in the folder and in its folders, with its bytes.
    fn contents(folder: &Folder) -> Vec<(PathBuf, Vec<u8>)> {
        let list = |path: &Path| path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
        let mut paths: Vec<_> = list(&folder.path("")).flat_map(|path| list(&path).chain([path.clone()])).collect();
        paths.sort();
        paths.into_iter().map(|path| (path.clone(), std::fs::read(path).unwrap_or_default())).collect()
    }

    /// Starts a run with no end, after a line for the shell, and waits until it is well under way.
    fn endless(folder: &Folder, before: &str) -> Child {
        let run = "run cradle --steps 99999999999 --every 50 --backend cpu --out out.csv --save world.jostle";
        let line = format!("{before}; exec '{}' {run}", env!("CARGO_BIN_EXE_jostle"));
        let mut command = Command::new("sh");
        let child = command
            .args(["-c", &line])
            .current_dir(folder.path(""))
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn();
        wait_for_bytes(folder, 1);
        child.unwrap()
    }

    fn bytes_written(folder: &Folder) -> u64 {
        folder
            .path("")
            .read_dir()
            .unwrap()
            .filter_map(|entry| entry.unwrap().metadata().ok())
            .map(|file| file.len())
            .sum()
    }

    fn wait_for_bytes(folder: &Folder, bytes: u64) {
        while bytes_written(folder) < bytes && !folder.path("out.csv").exists() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    }

    fn signal(child: &Child, name: &str) {
        assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
    }

    #[test]
    fn signals_leave_whole_output_and_a_world_to_resume() {
        // Where the tests themselves run under `nohup`, their children cannot be sent SIGHUP.
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let ignored =
            status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
        for name in ["INT", "TERM", "HUP"].into_iter().take(3 - (ignored.unwrap() & 1) as usize) {
            let folder = Folder::new();
            let child = endless(&folder, "true");
            signal(&child, name);
            failed(&child.wait_with_output().unwrap(), 1, &["interrupted"]);
            assert_eq!(contents(&folder).len(), 3, "{name}");
            let last_step = folder.rows("out.csv").pop().unwrap()[0];
            assert_eq!(
                folder.summary("run --resume world.jostle --steps 1 --backend cpu")["steps"],
                last_step as u64 + 1
            );
        }
    }

    #[test]
    fn run_under_nohup_outlives_its_terminal() {
        let folder = Folder::new();
        let child = endless(&folder, "trap '' HUP");
        signal(&child, "HUP");
        wait_for_bytes(&folder, bytes_written(&folder) + 300_000);
        assert!(!folder.path("out.csv").exists());
        signal(&child, "TERM");
        failed(&child.wait_with_output().unwrap(), 1, &["interrupted"]);
    }
}
