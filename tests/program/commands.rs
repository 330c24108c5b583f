use crate::support::*;

#[test]
fn run_writes_the_steps_asked_for_on_both_back_ends() {
    let folder = Folder::new();
    folder.write("crate.toml", CRATE_ON_FLOOR);
    for backend in ["gpu", "cpu"] {
        let summary = folder
            .summary(&format!("run crate.toml --steps 25 --every 10 --warmup 3 --out out.csv --backend {backend}"));
        assert!(folder.read("out.csv").starts_with("step,time,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,"));
        let rows = folder.rows("out.csv");
        assert_eq!(rows.iter().map(|row| row[0]).collect::<Vec<_>>(), [0.0, 10.0, 20.0, 25.0]);
        assert!(rows.iter().all(|row| row[2] == 1.0) && (rows[3][4] - 0.5).abs() < 0.01);
        assert_eq!(
            (&summary["backend"], &summary["bodies"], &summary["contacts"]),
            (&backend.into(), &1.into(), &1.into())
        );
        assert!(summary["ms_per_step"].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn separate_processes_give_the_same_hash() {
    let hash = |steps: u32| {
        Folder::new().summary(&format!("run box-tumble --bodies 200 --steps {steps}"))["state_hash"].clone()
    };
    assert_eq!(hash(60), hash(60));
    assert_ne!(hash(60), hash(1));
}

#[test]
fn every_listed_scene_runs() {
    let folder = Folder::new();
    let listing = folder.run("scenes");
    for name in ["pyramid", "ball-pile", "box-pile", "box-tumble", "cradle"] {
        assert!(listing.contains(name));
    }
    for scene in jostle::scene::BuiltIn::all() {
        assert_eq!(scene.build(None).unwrap().advised_time_step(), None, "{}", scene.name());
        let size = if scene.default_bodies().is_some() { "--bodies 150" } else { "" };
        let summary = folder.summary(&format!("run {} --steps 30 {size}", scene.name()));
        assert!(summary["bodies"].as_u64().unwrap() > 0 && summary["set_aside"] == serde_json::json!([]), "{summary}");
    }
    folder.fails("run ball-pyle --steps 1", 2, &["ball-pile"]);
    folder.fails("run cradle --steps 1 --bodies 9", 2, &["fixed"]);
}

#[test]
fn check_passes_and_adapters_can_be_chosen() {
    let folder = Folder::new();
    assert!(folder.run("adapters").starts_with("0: "));
    assert!(folder.run("check --bodies 500 --adapter 0").contains("Every stage agrees."));
    folder.fails("check --adapter no-such-card", 2, &["no-such-card", "0: "]);
}

#[test]
fn bench_reports_each_size() {
    let report = Folder::new().summary("bench ball-pile --bodies 64,256 --warmup 30 --steps 2");
    assert_eq!(report["runs"][1]["bodies"], 256);
    assert!(report["runs"][1]["contacts"].as_u64() > report["runs"][0]["contacts"].as_u64());
    assert!(report["runs"][1]["dispatches"].as_u64().unwrap() <= 90);
}

#[test]
fn bench_times_the_calls() {
    let folder = Folder::new();
    let report = folder.summary("bench --calls --bodies 100");
    let calls = report["calls"].as_array().unwrap();
    assert!(calls.len() > 10 && calls.iter().all(|call| call["bodies"] == 100 && call["ms"].as_f64() > Some(0.0)));
    folder.fails("bench --calls --bodies 0", 2, &["--bodies 0", "100"]);
}

#[test]
fn bench_writes_a_report_to_send_in() {
    let folder = Folder::new();
    folder.write("one.toml", "[[bodies]]\nshape = 'sphere'\nradius = 1");
    folder.fails("bench --report report.txt", 2, &[".json"]);
    folder.fails("bench --report nowhere/report.json", 1, &["nowhere"]);
    folder.fails("bench one.toml --bodies 9", 2, &["built-in"]);
    folder.run("bench one.toml cradle --warmup 1 --steps 1 --report report.json");
    let report: serde_json::Value = serde_json::from_str(&folder.read("report.json")).unwrap();
    let check = report["check"].as_array().unwrap();
    assert!(check.len() > 20 && check.iter().all(|finding| finding["passes"] == true), "{report}");
    assert_eq!((&report["runs"][0]["scene"], &report["runs"][1]["scene"]), (&"one.toml".into(), &"cradle".into()));
    assert!(report["runs"][1]["stages"].as_array().unwrap().iter().any(|stage| stage["name"] == "impacts"));
    assert_eq!(report["failures"], serde_json::json!([]));
}

#[test]
fn bench_runs_each_cliff_and_its_twin() {
    let report = Folder::new().summary("bench --cliffs --warmup 0 --steps 2");
    let cliffs = report["cliffs"].as_array().unwrap();
    assert_eq!(cliffs.len(), 9);
    assert!(cliffs.iter().all(|cliff| cliff["ms_per_step"].is_f64() && cliff["twin_ms_per_step"].is_f64()));
}

#[test]
fn render_draws_the_bodies_with_no_display() {
    let folder = Folder::new();
    for arguments in ["box-tumble", "ball-pile --backend cpu"] {
        folder.run(&format!("render {arguments} --bodies 200 --steps 20 --out picture.png"));
        let (width, pixels) = folder.picture("picture.png");
        assert_eq!((width, pixels.len()), (1280, 1280 * 720));
        assert!(pixels.iter().filter(|pixel| is_warm(pixel)).count() > 10_000);
    }
}

#[test]
fn render_writes_sequences_and_animations_from_any_camera() {
    let folder = Folder::new();
    folder.run(
        "render cradle --steps 20 --every 10 --size 200x100 --eye -9,4,9 --colour speed --contacts --out film.png",
    );
    assert!(
        folder.picture("film_0000.png").0 == 200 && folder.picture("film_0000.png") != folder.picture("film_0002.png")
    );
    folder.run("render cradle --steps 20 --size 200x100 --out film.gif");
    let frames: Vec<_> =
        gif::Decoder::new(std::fs::File::open(folder.path("film.gif")).unwrap()).unwrap().into_iter().collect();
    assert_eq!((frames.len(), frames.iter().map(|frame| frame.as_ref().unwrap().delay).sum::<u16>()), (11, 37));
    folder.fails("render cradle --size 99999x1 --out film.png", 2, &["size"]);
}

#[cfg(target_os = "linux")]
mod linux {
    use std::process::Command;

    use crate::support::*;

    #[test]
    fn no_adapter_says_what_to_do() {
        let mut command = Folder::new().command("run cradle --steps 1");
        let output =
            command.current_dir("/").env("VK_ICD_FILENAMES", "/none").env("VK_DRIVER_FILES", "/none").output().unwrap();
        failed(&output, 1, &["mesa-vulkan-drivers", "--backend cpu"]);
    }

    #[test]
    fn no_display_points_to_render() {
        Folder::new().fails("", 1, &["no display", "jostle render"]);
    }

    /// Runs with the process's data (`d`) or its address space (`v`) limited to so many MiB.
    fn capped(folder: &Folder, what: char, mebibytes: u32, arguments: &str) -> std::process::Output {
        let line = format!("ulimit -{what} {}; exec '{}' {arguments}", 1024 * mebibytes, env!("CARGO_BIN_EXE_jostle"));
        // Each thread's arena would take address space, and a software driver has a thread for each core.
        Command::new("sh")
            .args(["-c", &line])
            .env("MALLOC_ARENA_MAX", "1")
            .current_dir(folder.path(""))
            .output()
            .unwrap()
    }

    #[test]
    fn crowd_at_one_point_is_refused_within_four_gibibytes() {
        let folder = Folder::new();
        folder.write("crowd.toml", "[[bodies]]\nshape = 'box'\nhalf_extents = [1, 1, 1]\ngrid = { count = [100, 10, 100], spacing = [0, 0, 0] }");
        folder.write("out.csv", "earlier");
        for backend in ["gpu", "cpu"] {
            failed(
                &capped(&folder, 'd', 4096, &format!("run crowd.toml --steps 5 --out out.csv --backend {backend}")),
                1,
                &["one place"],
            );
        }
        assert_eq!(folder.read("out.csv"), "earlier");
    }

    /// Lavapipe 22 leaks megabytes in each step if a kernel leads it to compile again and again.
    #[test]
    fn long_run_needs_no_more_memory_than_a_short_one() {
        let folder = Folder::new();
        let bouncing = "settings.sleep = false
            bodies = [
                { shape = 'plane', kind = 'static' },
                { shape = 'sphere', radius = 0.5, position = [0, 2, 0], restitution = 0.9, rolling_friction = 0.1 },
                { shape = 'box', half_extents = [0.5, 0.4, 0.3], position = [2, 2, 0], restitution = 0.5 },
            ]";
        folder.write("bouncing.toml", bouncing);
        let output = capped(&folder, 'd', 1000, "run bouncing.toml --steps 500");
        assert!(output.status.success(), "{output:?}");
    }

    /// The room asked for is as much as a buffer may be, in each of ten buffers.
    #[test]
    fn running_out_of_memory_is_an_error() {
        let folder = Folder::new();
        folder.write("greedy.toml", format!("settings.contact_capacity = 4000000000\n{CRATE_ON_FLOOR}"));
        let output = capped(&folder, 'd', 700, "run greedy.toml --steps 1 --json");
        if output.status.success() {
            // This driver's memory does not count as the process's data, so the cap did not bind.
            let summary: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
            assert!(summary["gpu_bytes"].as_u64().unwrap() > 700 << 20);
        } else {
            failed(&output, 1, &["out of GPU memory", "buffer"]);
        }
        if jostle::Gpu::adapters()[0].is_software {
            failed(&capped(&folder, 'v', 1500, "run greedy.toml --steps 1"), 1, &["out of GPU memory", "buffer"]);
        }
    }
}
