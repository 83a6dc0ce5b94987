// Runs before the scripts of a page in a pop-up that Gannet opened, after `windows.js`.

Windows.becomePopup();
