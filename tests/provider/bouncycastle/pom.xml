<?xml version="1.0" encoding="UTF-8"?>
<!-- Only names the peer, so that Maven fetches it. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>pqhybrid.test</groupId>
  <artifactId>bouncycastle-tls-peer</artifactId>
  <version>0</version>
  <dependencies>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bctls-jdk18on</artifactId>
      <version>1.87</version>
    </dependency>
  </dependencies>
</project>
