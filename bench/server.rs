//! What a server costs an agent that asks nothing: start-up, memory and context.

use std::process::Command;
use std::time::Instant;

use anyhow::Result;
use serde_json::Value;

use crate::Rig;
use crate::home::Home;
use crate::host::Host;
use crate::sample::interleave;
use crate::table::Figure::{Bytes, Mib, Ms};
use crate::table::{Table, Target};

pub fn measure(rig: &Rig, table: &mut Table) -> Result<()> {
    let home = Home::new(rig)?;
    home.write(".justaskme/config.toml", "timeout_ms = 3600000\n")?;
    let ours = || home.command(&rig.justaskme, &["serve"]);
    let rmcp = || home.command(&rig.bare_rmcp, &[]);
    let node = || home.command(&rig.node, &[&rig.bare_node.to_string_lossy()]);
    let medians = |rounds, gauge: fn(&dyn Fn() -> Command) -> Result<f64>| -> Result<_> {
        let (ours, rmcp, node) = (|| gauge(&ours), || gauge(&rmcp), || gauge(&node));
        Ok(interleave(rounds, [&ours, &rmcp, &node])?.map(|samples| samples.median()))
    };

    let [us, on_rmcp, on_node] = medians(rig.rounds, start_up)?.map(Ms);
    let measure = "Spawn to tool list";
    table.beside(measure, us, ("bare rmcp", on_rmcp), Target::Ratio(1.5));
    table.beside(measure, us, ("Node", on_node), Target::Ratio(1.0 / 30.0));

    // Memory hardly differs from one run to the next.
    let [us, on_rmcp, on_node] = medians(rig.rounds.min(3), memory)?.map(Mib);
    let measure = "Memory of 20 servers together";
    table.beside(measure, us, ("bare rmcp", on_rmcp), Target::None);
    table.beside(measure, us, ("Node", on_node), Target::Ratio(1.0 / 18.0));

    let context = bytes_for_the_model(&Host::connect(&mut ours())?);
    table.alone("Context used", Bytes(context), Bytes(5_000));
    let size = rig.justaskme.metadata()?.len() as f64 / f64::from(1 << 20);
    table.alone("Release binary", Mib(size), Mib(14.0));
    Ok(())
}

fn start_up(server: &dyn Fn() -> Command) -> Result<f64> {
    let (mut server, start) = (server(), Instant::now());
    Ok(Host::connect(&mut server)?.heard_after(start))
}

fn memory(server: &dyn Fn() -> Command) -> Result<f64> {
    let hosts = (0..20).map(|_| Host::connect(&mut server()));
    let hosts = hosts.collect::<Result<Vec<_>>>()?;
    hosts.iter().map(Host::memory_mib).sum()
}

/// The instructions, and each tool's name, description and input schema.
fn bytes_for_the_model(host: &Host) -> usize {
    let tools = host.tools.iter().map(|tool| {
        let shown = ["name", "description", "inputSchema"];
        Value::from_iter(shown.map(|field| (field, tool[field].clone())))
    });
    let instructions = host.greeting["instructions"].as_str().unwrap_or_default();
    instructions.len() + Value::from_iter(tools).to_string().len()
}
