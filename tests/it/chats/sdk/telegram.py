"""Use python-telegram-bot against the fake, and print what it saw as JSON lines."""

import asyncio
import json
import sys
from pathlib import Path

from telegram import Bot, InlineKeyboardMarkup, LinkPreviewOptions, MessageEntity
from telegram.error import TelegramError
from telegram.request import HTTPXRequest

ADDRESS, CARD, PICTURE, USER, TOKEN = sys.argv[1:]
WANTED = ["message", "edited_message", "callback_query"]


def report(**fields):
    print(json.dumps(fields), flush=True)


def connect(token):
    return Bot(
        token,
        base_url=f"{ADDRESS}/bot",
        base_file_url=f"{ADDRESS}/file/bot",
        request=HTTPXRequest(read_timeout=60),
    )


async def error_of(call):
    try:
        await call
    except TelegramError as error:
        return type(error).__name__


async def send_and_edit(bot):
    card = json.loads(CARD)
    content = {
        "chat_id": USER,
        "entities": MessageEntity.de_list(card["entities"], bot),
        "reply_markup": InlineKeyboardMarkup.de_json(card["reply_markup"], bot),
        "link_preview_options": LinkPreviewOptions(is_disabled=True),
    }
    yield await error_of(connect("1:wrong").get_me())
    yield await error_of(bot.send_message(text=card["text"], **content))
    yield await error_of(bot.send_message(text="a" * 4097, **content))
    sent = await bot.send_message(text=card["text"], **content)
    edit = {"message_id": sent.message_id, "text": card["text"] + "!", **content}
    await bot.edit_message_text(**edit)
    yield await error_of(bot.edit_message_text(**edit))
    await bot.send_photo(USER, Path(PICTURE).read_bytes(), caption="天")
    polls = (connect(TOKEN).get_updates(timeout=3, allowed_updates=WANTED) for _ in "12")
    yield "".join(it or "" for it in await asyncio.gather(*map(error_of, polls)))


async def hear(update):
    if tap := update.callback_query:
        report(tap=[str(tap.from_user.id), str(tap.message.message_id), tap.data])
        await tap.answer("seen")
    elif edited := update.edited_message:
        marked = [[it.type, text] for it, text in edited.parse_entities().items()]
        await edited.reply_text(
            "seen", do_quote=True, link_preview_options=LinkPreviewOptions(is_disabled=True)
        )
        report(edit=[edited.text, marked])
    elif (message := update.message).photo:
        file = await message.photo[-1].get_file()
        is_same = await file.download_as_bytearray() == Path(PICTURE).read_bytes()
        report(photo=[message.caption, is_same])
    else:
        sender, quoted = message.from_user.id, message.reply_to_message.message_id
        report(text=[str(sender), str(quoted), message.chat.type, message.text])


async def main():
    async with connect(TOKEN) as bot:
        report(bot=bot.username, webhook=(await bot.get_webhook_info()).url)
        report(errors=[error async for error in send_and_edit(bot)])
        offset = None
        while True:
            updates = await bot.get_updates(offset, timeout=10, allowed_updates=WANTED)
            for update in updates:
                await hear(update)
                offset = update.update_id + 1


asyncio.run(main())
