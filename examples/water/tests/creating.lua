editor.click("Create")
editor.click("Water")
editor.type("Clarity", "4")
assert(editor.selection()[1]:get("Water").clarity == 4)
