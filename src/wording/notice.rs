//! The notice that a question waits.

sentences! {
    one_question(agent, project) =>
        "Question from {agent} in {project}",
        "来自 {agent} 的问题（{project}）";
    questions(count, agent, project) =>
        "{count} questions from {agent} in {project}",
        "来自 {agent} 的 {count} 个问题（{project}）";
    in_the_browser() => "It is open in your browser.", "已在浏览器中打开。";
}
