//! Tables and meshes as people save them, and regions of grains.

use glam::DVec3;
use jostle::scene::{Scene, read_triangles};
use jostle::{BodyDefinition, Shape};

use crate::support::*;

const TABLE: &str = "x,y,radius,density\n0,1.5,0.25,2500\n-2.5,3,0.5,900\n";

fn load_table(content: impl AsRef<[u8]>) -> Result<Scene, String> {
    let folder = Folder::new();
    folder.write("balls.csv", content);
    folder.write("scene.toml", "[[bodies]]\ntable = 'balls.csv'\nposition = [0, 0, 7]");
    Scene::load(folder.path("scene.toml")).map_err(|error| error.to_string())
}

/// It must raise no warning.
fn from_table(content: impl AsRef<[u8]>) -> Result<Vec<BodyDefinition>, String> {
    load_table(content).inspect(|scene| assert_eq!(scene.warnings(), [])).map(|scene| scene.bodies)
}

#[test]
fn tables_as_saved_give_the_same_bodies() {
    let clean = from_table(TABLE).unwrap();
    assert_eq!((clean[1].position(), clean[1].shape()), ([-2.5, 3.0, 7.0], &Shape::sphere(0.5)));
    for form in [
        TABLE.replace(',', ";").replace('.', ",").into_bytes(),
        format!("{TABLE}# left out:\n#4,1,0.5,900\n####\n").into_bytes(),
        TABLE.replace(',', "\t").replace('\n', "\r").into_bytes(),
        format!("\u{feff}{}", TABLE.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [&b"K\xf6rner, x\n\n"[..], TABLE.to_uppercase().replace('\n', ",,\n,,,\n").as_bytes()].concat(),
        b"x;y;radius (\xb5m);density (kg/m\xb3);note\n0;1,5;250000;2500;K\xf6rner\n-2,5;3;500000;900;".to_vec(),
        "x,y,radius,density,note\n0,1.5,0.25,2500,\"two\nlines, 6\"\" wide\"\n-2.5,3,0.5,900,8\" pipe".into(),
        "x,y,radius,density,note\n0,1.5,0.25,2500,\n-2.5,3,0.5,900,\"hides nothing\n".into(),
        "shape,x,y,radius,density\nSphere,0,1.5,0.25,2500\n0,-2.5,3,0.5,900".into(),
        "sep=;\nID;Radius (mm);X [m];Y;density (kg/m³)\na;250;0;\"1,5\";2,5E3\nb;500;−2,5;3;900".into(),
        "x_m,y_m,radius_mm,density_kg_m3\n0,1.5,250,2500\n-2.5,3,500,900".into(),
        "X / m,y m,Radius_(mm),density kg per m^3\n0,1.5,250,2500\n-2.5,3,500,900".into(),
        "Balls for x and y\n#  x (m)  y\t radius density\n 0.0 1.5   0.25\t2500 \n\n# none\n-2.5   3 0.5 900".into(),
        ",Unnamed: 0,x,y,radius,density,\n4,0,0,1.5,0.25,2500,\n9,1,-2.5,3,0.5,900,".into(),
    ] {
        assert_eq!(from_table(&form).unwrap(), clean, "{}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn doubtful_tables_name_the_line_and_the_cause() {
    for (content, words) in [
        (TABLE.replace("radius", "raduis"), ["line 1", "did you mean `radius`"]),
        (TABLE.replace("\n-2.5", "\n\n\n-2,5"), ["line 5", "decimal commas"]),
        (TABLE.replace(',', ";").replace("2500", "2,500"), ["line 2", "thousands"]),
        (TABLE.replace("0.5,", "-0.5,"), ["line 3", "radius"]),
        (TABLE.replace(",900", ""), ["line 3", "3 cells"]),
        (TABLE.replace("900", "n/a"), ["line 3", "`density`"]),
        (TABLE.replace("-2.5", "#DIV/0!"), ["line 3", "`x`"]),
        (TABLE.replace("-2.5", "####"), ["line 3", "`x`"]),
        (TABLE.replace("x,", "x (inch),"), ["line 1", "unit"]),
        ("x,radius,note\n\n0,1,\"6 inch\n2,1,plain\n".to_owned(), ["line 3", "quote"]),
        ("x,radius,note\n0,1,\"6 inch\n2,1,plain\n4,1,\"8 inch\n".to_owned(), ["line 2", "quote"]),
        ("x,radius,note\n0,1,\n#,,\"gone\n2,1,\n".to_owned(), ["line 3", "quote"]),
        ("x,radius,\"note (\n0,1,\n".to_owned(), ["line 1", "quote"]),
        (format!("x,radius\n1,2\n\n{TABLE}"), ["line 1", "line 4 begins another"]),
        (TABLE.replace('\n', ",shape\n").replacen("00,shape", "00,cone", 1), ["line 2", "cone"]),
        (TABLE.chars().flat_map(|letter| [letter, '\0']).collect(), ["balls.csv", "no byte order mark"]),
        ("1,2,3\n".to_owned(), ["balls.csv", "no header"]),
    ] {
        let message = from_table(content).unwrap_err();
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn tables_that_could_be_read_in_another_way_are_refused() {
    let cases: [(&[u8], usize, &str); 20] = [
        (b"x,radius,density\n0,1,\"2,500\"\n3,1,\"7,800\"", 2, "\"2,500\" could mean 2.5 or 2500"),
        (b"x\tradius\n1,250\t1", 2, "1.25 or 1250"),
        (b"x;radius\n1.250;1", 2, "1.25 or 1250"),
        (b"x,radius,note\n0,1,\"6 inch\n3,1,8\"\n6,1,", 2, "look like rows"),
        (b"x,radius,note\n1,1,glass\n3,2,\"\n5,3,\"\n7,4,\n", 3, "ditto"),
        (b"name,x,radius\nglass,1,1\n\",3,2\n\",5,3\n", 3, "ditto"),
        (b"0,1\nx,radius\n3,1", 1, "above the header"),
        (b"name,x,radius\na,0,1\nb,3,1\n#4 left,6,1", 4, "label begins"),
        (b"x,radius\n\x963,1", 2, "not UTF-8"),
        (b"step,x,radius\n0,0,1\n9,1,1\n0,4,1", 4, "step 0 after step 9"),
        (b"x,radius\n0,1\n#NV,#NV\n4,1", 3, "#NV"),
        (b"x;radius\n0;1\n#####;#####\n4;1", 3, "#####"),
        (b"name,x,radius\na,0,1\nb,2,1\nGrand Total:,2,2", 4, "Grand Total"),
        (b"x,radius,mass\n0,1,1\n3,1,2\n6,1,2\n9,3,5", 5, "totals"),
        (b"x,radius,mass\n1,1,1\n3,1,2\n,2,3", 4, "totals"),
        (b"x,radius\n0,1\n#n/a,#n/a", 3, "#n/a"),
        (b"x,,radius\n0,1,1", 2, "column 2"),
        (b"x,radius,\n0,1,1", 2, "3 cells"),
        (b",y,radius\n4,1,1\n9,1,1", 2, "column 1"),
        (b"x,radius,volume\n0,1,4", 2, "`volume`"),
    ];
    for (content, line, words) in cases {
        let message = from_table(content).expect_err(words);
        assert!(message.contains(&format!("balls.csv, line {line}:")) && message.contains(words), "{message}");
    }
    // One number shows that the comma is a decimal mark.
    assert_eq!(from_table("x,radius\n\"2,500\",\"0,500\"").unwrap()[0].position()[0], 2.5);
}

#[test]
fn table_past_the_limit_is_refused_before_any_body_is_made() {
    // The rows have no shape, which making a body would be the first to find.
    assert!(from_table(format!("x\n{}", "1\n".repeat((1 << 24) + 1))).unwrap_err().contains("limit of 16777216"));
}

#[test]
fn output_of_one_run_starts_another() {
    let folder = Folder::new();
    folder.write("first.toml", include_str!("../../scenes/conveyor.toml"));
    folder.run("run first.toml --steps 100 --every 20 --backend cpu --out first.csv");
    folder.write("second.toml", "[[bodies]]\ntable = 'first.csv'");
    folder.run("run second.toml --steps 0 --backend cpu --out second.csv");
    let (first, second) = (folder.rows("first.csv"), folder.rows("second.csv"));
    assert_eq!(second.len(), 6);
    for (one, other) in first[first.len() - 6..].iter().zip(&second) {
        // Not the step, the time, the number or the entry.
        assert!(
            one[3..22].iter().zip(&other[3..22]).all(|(one, other)| (one - other).abs() <= 1e-6 * one.abs()),
            "{one:?} {other:?}"
        );
    }
}

#[test]
fn mesh_files_as_exported_and_as_damaged() {
    let (folder, corners) = (Folder::new(), [[0.0f32, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 0.0, -1.5]]);
    let binary =
        [&b"solid but binary"[..], &[b' '; 64], &[1, 0, 0, 0], &[0; 12], bytemuck::bytes_of(&corners), &[0; 2]]
            .concat();
    let text = "SOLID my vertex part\r\nfacet normal nan 0 0\r\nouter loop\r\nVERTEX 0 0 0\r\nvertex 2.0E+0 0 0\r\nvertex 0 0 -1,5\r\nendloop\r\nendfacet\r\nendsolid";
    let obj = "mtllib gone.mtl\no \u{e4}\nv 0 0 0 1 1 1\nv 2 0 0\nv 0 0 -1.5 # last\nvn 0 1 0\nusemtl none\ns off\nf -3//1 -2//1 \\\n-1//1\nl 1 2";
    let (padded, commented) = ([&binary[..], &[0; 378]].concat(), obj.replace("s off", "o C:\\\n# from C:\\parts\\"));
    for (name, content) in [
        ("a.stl", &binary[..]),
        ("B.STL", text.as_bytes()),
        ("c.obj", obj.as_bytes()),
        ("d.stl", &padded),
        ("e.obj", commented.as_bytes()),
    ] {
        folder.write(name, content);
        assert_eq!(read_triangles(folder.path(name)).unwrap(), [corners], "{name}");
    }
    let facet = "facet normal -1.#IND 0 0 outer loop vertex 0 0 0 vertex 2 0 0 vertex 0 0 -1.5 endloop endfacet";
    let two = format!("solid\r{facet}\rendsolid\rsolid Tr\u{e4}ger\rcolor 1 0 0\r{facet}\rendsolid Tr\u{e4}ger\r\x1a");
    for content in
        [two.clone().into_bytes(), format!("\u{feff}{two}").encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        folder.write("two.stl", content);
        assert_eq!(read_triangles(folder.path("two.stl")).unwrap(), [corners; 2]);
    }
    folder.write("concave.obj", "v 2 0 1\nv 1 0 1\nv 1 0 2\nv 0 0 2\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6");
    let area = |[a, b, c]: [glam::Vec3; 3]| (b - a).cross(c - a).length() / 2.0;
    assert_eq!(
        read_triangles(folder.path("concave.obj"))
            .unwrap()
            .into_iter()
            .map(|corners| area(corners.map(Into::into)))
            .sum::<f32>(),
        3.0
    );

    for (name, content, cause) in [
        ("short.stl", &binary[..120], "cut short"),
        ("open.stl", &text.as_bytes()[..text.len() - 9], "endsolid"),
        ("word.stl", text.replace("2.0E+0", "two").as_bytes(), "line 5"),
        ("index.obj", b"v 0 0 0\nf 1 2 3", "damaged"),
        ("more.stl", &[&binary[..], &binary[84..]].concat(), "holds 2"),
        ("cut.obj", format!("{obj}\nf 1 2").as_bytes(), "cut short"),
        ("free.obj", format!("{obj}\nsurf 0 1 0 1 1 2 3").as_bytes(), "free-form"),
        ("bow.obj", b"v 0 0 0\nv 1 0 0\nv 0 0 1\nv 1 0 1\nf 1 2 3 4", "crosses itself"),
        ("tie.obj", b"v 0 0 0\nv 1 0 0\nv 0 0 1\nv 3 0 1\nf 1 2 3 4", "crosses itself"),
        ("empty.obj", b"", "no triangles"),
    ] {
        folder.write(name, content);
        folder.write("scene.toml", format!("[[bodies]]\nkind = 'static'\nshape = 'mesh'\nfile = '{name}'"));
        folder.fails("run scene.toml --steps 1", 2, &[name, cause, "line 4"]);
    }
}

#[test]
fn fills_and_emitters_never_start_in_an_overlap() {
    let text = "settings.gravity = [0, 0, 0]\n[defaults]\nshape = 'capsule'\nradius = 0.1\nhalf_height = 0.1\n\
        [[bodies]]\nkind = 'static'\nshape = 'cylinder'\nradius = 0.6\nhalf_height = 9\n\
        [[bodies]]\nfill = { radius = 2, half_height = 1, count = 60, sizes = [0.5, 1.2], seed = 4 }\n\
        [[bodies]]\nemit = { half_extents = [2, 1, 2], rate = 600, sizes = [0.5, 1] }\nstart_at = 0.1\nstop_at = 0.3";
    let scene = Scene::from_toml(text).unwrap();
    assert_eq!(scene.bodies.len(), 61);
    assert!(scene.bodies[1..].iter().all(|body| DVec3::from(body.position()).with_y(0.0).length() < 2.0));
    let gpu = jostle::Gpu::new().unwrap();
    for gpu in [Some(&gpu), None] {
        let mut run = scene.start(gpu).unwrap();
        for step in 1..=25 {
            run.step().unwrap();
            assert_eq!(run.world.read_contact_summary().wait().unwrap().deepest_overlap, 0.0);
            assert_eq!(run.emitted(), 10 * (step.clamp(6, 18) - 6));
        }
    }
    assert!(
        Scene::from_toml(&text.replace("count = 60", "count = 6000")).unwrap_err().to_string().contains("has room for")
    );
}

#[test]
fn joints_and_timed_parts_follow_the_file() {
    let text = "settings.gravity = [0, 0, 0]\ndefaults = { shape = 'sphere', radius = 0.1 }\n\
        [[bodies]]\nname = 'lift'\nkind = 'kinematic'\nlinear_velocity = [0, 2, 0]\nstart_at = 0.5\nstop_at = 1\n\
        [[bodies]]\nname = 'cart'\n\
        [[joints]]\ntype = 'slider'\nbodies = ['lift', 'cart']\nanchor = [0, 0, 0]\naxis = [1, 0, 0]\n\
        motor_speed = 3\nmax_motor_force = 1e6\nstart_at = 1.5";
    let mut run = Scene::from_toml(text).unwrap().start(None).unwrap();
    (0..120).for_each(|_| run.step().unwrap());
    assert!(
        DVec3::from(run.world.read_state(Scene::id(1)).wait().unwrap().precise_position)
            .distance([1.5, 1.0, 0.0].into())
            < 0.01
    );
    for (from, to, words) in [
        ("'cart']", "'kart']", "did you mean `cart`"),
        ("axis", "#", "joints[0].axis"),
        ("kind = 'kinematic'", "", "start_at"),
    ] {
        let message = Scene::from_toml(&text.replace(from, to)).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn published_schema_is_that_of_the_code() {
    assert_eq!(
        Folder::new().run("schema"),
        include_str!("../../docs/scene.schema.json"),
        "run: jostle schema > docs/scene.schema.json"
    );
}
