<attack_graph>
<arcs>
<arc><src>1</src><dst>2</dst></arc>
<arc><src>2</src><dst>3</dst></arc>
<arc><src>2</src><dst>7</dst></arc>
<arc><src>2</src><dst>8</dst></arc>
<arc><src>3</src><dst>4</dst></arc>
<arc><src>4</src><dst>5</dst></arc>
<arc><src>4</src><dst>6</dst></arc>
<arc><src>9</src><dst>10</dst></arc>
<arc><src>10</src><dst>11</dst></arc>
<arc><src>10</src><dst>16</dst></arc>
<arc><src>10</src><dst>17</dst></arc>
<arc><src>11</src><dst>12</dst></arc>
<arc><src>11</src><dst>14</dst></arc>
<arc><src>12</src><dst>13</dst></arc>
<arc><src>12</src><dst>1</dst></arc>
<arc><src>14</src><dst>15</dst></arc>
<arc><src>14</src><dst>6</dst></arc>
</arcs>
<vertices>
<vertex><id>1</id><fact>execCode(gateway,root)</fact><metric>0</metric><type>OR</type></vertex>
<vertex><id>2</id><fact>RULE 2 (remote exploit of a server program)</fact><metric>0</metric><type>AND</type></vertex>
<vertex><id>3</id><fact>netAccess(gateway,tcp,22)</fact><metric>0</metric><type>OR</type></vertex>
<vertex><id>4</id><fact>RULE 6 (direct network access)</fact><metric>0</metric><type>AND</type></vertex>
<vertex><id>5</id><fact>hacl(internet,gateway,tcp,22)</fact><metric>1</metric><type>LEAF</type></vertex>
<vertex><id>6</id><fact>attackerLocated(internet)</fact><metric>1</metric><type>LEAF</type></vertex>
<vertex><id>7</id><fact>networkServiceInfo(gateway,sshd,tcp,22,root)</fact><metric>1</metric><type>LEAF</type></vertex>
<vertex><id>8</id><fact>vulExists(gateway,'SSH-FLAW',sshd,remoteExploit,privEscalation)</fact><metric>1</metric><type>LEAF</type></vertex>
<vertex><id>9</id><fact>execCode(web,www)</fact><metric>0</metric><type>OR</type></vertex>
<vertex><id>10</id><fact>RULE 2 (remote exploit of a server program)</fact><metric>0</metric><type>AND</type></vertex>
<vertex><id>11</id><fact>netAccess(web,tcp,443)</fact><metric>0</metric><type>OR</type></vertex>
<vertex><id>12</id><fact>RULE 5 (multi-hop access)</fact><metric>0</metric><type>AND</type></vertex>
<vertex><id>13</id><fact>hacl(gateway,web,tcp,443)</fact><metric>1</metric><type>LEAF</type></vertex>
<vertex><id>14</id><fact>RULE 6 (direct network access)</fact><metric>0</metric><type>AND</type></vertex>
<vertex><id>15</id><fact>hacl(internet,web,tcp,443)</fact><metric>1</metric><type>LEAF</type></vertex>
<vertex><id>16</id><fact>networkServiceInfo(web,httpd,tcp,443,www)</fact><metric>1</metric><type>LEAF</type></vertex>
<vertex><id>17</id><fact>vulExists(web,'TLS-FLAW',httpd,remoteExploit,privEscalation)</fact><metric>1</metric><type>LEAF</type></vertex>
</vertices>
</attack_graph>
