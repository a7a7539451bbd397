def slow_double_click(page, target, counted=True):
    """Two clicks in one place as a hand makes them, with time for the page to change in between."""
    target.hover()
    box = target.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    for count in (1, 2 if counted else 1):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.wait_for_timeout(200)
