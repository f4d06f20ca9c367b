import os
import subprocess

import cv2
import numpy as np

from programs import BUILD, run, started

LABEL_BGR = (255, 200, 108)


def test_watch_shows_a_window_with_the_box(site, turn):
    run("ventral-trainer", "enroll", "--server", site.address, "théière", turn)
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as xvfb:
        display = ":" + xvfb.stdout.readline().strip()
        command = [BUILD / "bin/ventral", "--server", site.address, "watch", turn]
        shot = BUILD / "screenshots/window.png"
        shot.parent.mkdir(exist_ok=True)
        grab = ["ffmpeg", "-v", "error", "-y", "-f", "x11grab", "-draw_mouse", "0", "-i", display]
        marked = 0
        try:
            with started(command, env=os.environ | {"DISPLAY": display}) as watch:
                while marked < 1000 and watch.poll() is None:
                    subprocess.run([*grab, "-frames:v", "1", shot], check=True)
                    marked = np.all(cv2.imread(str(shot)) == LABEL_BGR, axis=2).sum()
                assert watch.communicate()[0] == ""
        finally:
            xvfb.terminate()
    assert watch.returncode == 0
    assert marked >= 1000
