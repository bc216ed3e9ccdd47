from editor.site.commands import main

main(prog_name="galley")
