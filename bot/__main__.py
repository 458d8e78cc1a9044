from bot.main import main

main(prog_name="wiredesk-bot")
