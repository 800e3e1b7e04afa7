//! The help of each chat's commands.

arguments! {
    TIMEOUT "timeout" =>
        "How long to wait, such as 90s or 5m",
        "等待多久，如 90s 或 5m";
    WHEN "when" =>
        "Send every question, or only while you are away [default: ask in a terminal]",
        "每次都发，还是只在你离开时发（默认：在终端里询问）";
}

pages! {
    "feishu" {
        about =>
            "Get questions as cards in Feishu or Lark",
            "在飞书或 Lark 中用卡片接收问题";
        examples =>
            "\
Examples:
  justaskme feishu setup   Create an app by scanning a QR code
  justaskme feishu test    Send a card and wait for your tap
  justaskme feishu off     Stop sending cards

Each machine needs an app of its own.",
            "\
示例：
  justaskme feishu setup   扫码创建应用
  justaskme feishu test    发一张卡片，等你点击
  justaskme feishu off     不再发送卡片

每台电脑都需要一个单独的应用。";
    }

    "feishu setup" [WHEN] {
        about =>
            "Create an app by QR code, or use one that you have",
            "扫码创建应用，或使用已有的应用";
        "lark" =>
            "Use Lark (larksuite.com) rather than Feishu",
            "使用 Lark（larksuite.com）而不是飞书";
        "app_id" =>
            "Use this custom app; its secret is asked for, or read from stdin",
            "使用这个自建应用\nApp Secret 会提示你输入，或从标准输入读取";
        "receiver" =>
            "Your open_id in that app, if it is already configured; skips the console steps",
            "你在该应用中的 open_id\n应用已配置好时，可借此跳过开发者后台的步骤";
        examples =>
            "\
Examples:
  justaskme feishu setup                      Create an app by scanning a QR code
  justaskme feishu setup --lark               The same, in Lark
  justaskme feishu setup --app-id cli_a1b2    Use your own app; asks for its secret
  justaskme feishu setup --app-id cli_a1b2 --receiver ou_c3d4 < secret.txt

Each machine needs an app of its own.",
            "\
示例：
  justaskme feishu setup                      扫码创建应用
  justaskme feishu setup --lark               同上，用于 Lark
  justaskme feishu setup --app-id cli_a1b2    使用自己的应用，需输入 App Secret
  justaskme feishu setup --app-id cli_a1b2 --receiver ou_c3d4 < secret.txt

每台电脑都需要一个单独的应用。";
    }

    "feishu test" [TIMEOUT] {
        about => "Send a card and wait for your tap", "发一张卡片，等你点击";
        examples =>
            "\
Examples:
  justaskme feishu test
  justaskme feishu test --timeout 10m --json",
            "\
示例：
  justaskme feishu test
  justaskme feishu test --timeout 10m --json";
    }

    "feishu off" {
        about =>
            "Stop sending cards, and forget the app and its secret",
            "不再发送卡片，并清除已保存的应用和密钥";
        examples =>
            "Examples:\n  justaskme feishu off",
            "示例：\n  justaskme feishu off";
    }

    "telegram" {
        about =>
            "Get questions as cards in Telegram",
            "在 Telegram 中用卡片接收问题";
        examples =>
            "\
Examples:
  justaskme telegram setup   Pair with a bot from @BotFather
  justaskme telegram test    Send a card and wait for your tap
  justaskme telegram off     Stop sending cards

Each machine needs a bot of its own.",
            "\
示例：
  justaskme telegram setup   与 @BotFather 创建的机器人配对
  justaskme telegram test    发一张卡片，等你点击
  justaskme telegram off     不再发送卡片

每台电脑都需要一个单独的机器人。";
    }

    "telegram setup" [WHEN] {
        about =>
            "Enter a bot's token, and pair with the bot by a link or QR code",
            "输入机器人令牌，再通过链接或二维码配对";
        "receiver" =>
            "Your user id, if you have already started the bot; skips the pairing",
            "你的用户 ID\n已经启动过这个机器人时，可借此跳过配对";
        examples =>
            "\
Examples:
  justaskme telegram setup
  justaskme telegram setup --receiver 123456789 < token.txt

The token is asked for, or read from stdin.",
            "\
示例：
  justaskme telegram setup
  justaskme telegram setup --receiver 123456789 < token.txt

令牌会提示你输入，或从标准输入读取。";
    }

    "telegram test" [TIMEOUT] {
        about => "Send a card and wait for your tap", "发一张卡片，等你点击";
        examples =>
            "Examples:\n  justaskme telegram test\n  justaskme telegram test --timeout 10m --json",
            "示例：\n  justaskme telegram test\n  justaskme telegram test --timeout 10m --json";
    }

    "telegram off" {
        about =>
            "Stop sending cards, and forget the bot and its token",
            "不再发送卡片，并清除已保存的机器人和令牌";
        examples =>
            "Example:\n  justaskme telegram off",
            "示例：\n  justaskme telegram off";
    }

    "slack" {
        about =>
            "Get questions as cards in Slack",
            "在 Slack 中用卡片接收问题";
        examples =>
            "\
Examples:
  justaskme slack setup   Create an app and pair with it
  justaskme slack test    Send a card and wait for your tap
  justaskme slack off     Stop sending cards

Each machine needs an app of its own.",
            "\
示例：
  justaskme slack setup   创建应用并配对
  justaskme slack test    发一张卡片，等你点击
  justaskme slack off     不再发送卡片

每台电脑都需要一个单独的应用。";
    }

    "slack setup" [WHEN] {
        about =>
            "Create an app from a filled-in manifest, and pair with it",
            "用填好的配置创建应用，并与它配对";
        "receiver" =>
            "Your member ID; skips the pairing",
            "你的成员 ID，可借此跳过配对";
        examples =>
            "\
Examples:
  justaskme slack setup
  justaskme slack setup --receiver U012AB3CD < tokens.txt

The two tokens are asked for, or read from two lines of stdin.",
            "\
示例：
  justaskme slack setup
  justaskme slack setup --receiver U012AB3CD < tokens.txt

两个令牌会提示你输入，或从标准输入的两行读取。";
    }

    "slack test" [TIMEOUT] {
        about => "Send a card and wait for your tap", "发一张卡片，等你点击";
        examples =>
            "Examples:\n  justaskme slack test\n  justaskme slack test --timeout 10m --json",
            "示例：\n  justaskme slack test\n  justaskme slack test --timeout 10m --json";
    }

    "slack off" {
        about =>
            "Stop sending cards, and forget the app and its tokens",
            "不再发送卡片，并清除已保存的应用和令牌";
        examples =>
            "Example:\n  justaskme slack off",
            "示例：\n  justaskme slack off";
    }
}
