<?xml version="1.0"?><!-- a@example.com -->
<r><p name="Nuria Velt" dob='1990-02-01'/><key>dob</key><string>4.3.80</string><n><![CDATA[K44]]></n>
<table><tr><th colspan="2">Name</th></tr><tr><td>Jos&#233; <b>Velt</b><sup>1</sup></td></tr></table></r>
