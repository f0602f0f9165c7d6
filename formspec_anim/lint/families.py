"""Elements that the rules treat alike, by name."""

TEXT_BUTTONS = ("button", "button_exit", "button_url", "button_url_exit", "button_key")
BUTTONS = (*TEXT_BUTTONS, "image_button", "image_button_exit", "item_image_button")
FIELDS = ("field", "pwdfield", "textarea")
IMAGES = ("image", "animated_image", "item_image")
LABELS = ("label", "vertlabel")
