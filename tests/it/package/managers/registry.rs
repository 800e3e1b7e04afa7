//! An npm registry on loopback that serves the packages in one folder.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tiny_http::{Response, Server};

use crate::support::Run;

/// Returns its address. It lasts as long as the tests do.
pub fn serve(folder: &Path) -> String {
    let server = Server::http("127.0.0.1:0").unwrap();
    let address = format!("http://{}", server.server_addr());
    let (index, folder) = (index(folder, &address), folder.to_owned());
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            let name = &request.url()[1..];
            let response = match (index.get(name), File::open(folder.join(name))) {
                (Some(package), _) => Response::from_string(package.to_string()).boxed(),
                (None, Ok(file)) if name.ends_with(".tgz") => Response::from_file(file).boxed(),
                _ => Response::empty(404).boxed(),
            };
            let _ = request.respond(response);
        }
    });
    address
}

/// Each package by its name, with the manifest of each of its versions.
fn index(folder: &Path, address: &str) -> Value {
    let mut index = json!({});
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let file = entry.file_name().into_string().unwrap();
        if !file.ends_with(".tgz") {
            continue;
        }
        let mut tar = Command::new("tar");
        tar.arg("-xzOf")
            .arg(entry.path())
            .arg("package/package.json");
        let mut manifest = Run::of(&mut tar).succeeds().json();
        manifest["dist"] = json!({"tarball": format!("{address}/{file}")});
        let [name, version] = ["name", "version"].map(|key| manifest[key].as_str().unwrap());
        index[name]["name"] = name.into();
        index[name]["versions"][version] = manifest.clone();
    }
    index
}
